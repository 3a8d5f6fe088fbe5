//! PKCS#8 and SubjectPublicKeyInfo, in DER and PEM. `scripts/interop` tries them on Bouncy Castle.

#![cfg(feature = "pem")]

mod common;

use common::{Stream, test_each_set};
use pkcs8::der::Encode;
use pkcs8::der::asn1::{AnyRef, BitStringRef, OctetStringRef};
use pkcs8::{AlgorithmIdentifierRef, PrivateKeyInfoRef, spki};
use smaug_t::pkcs8::{
    AssociatedOid, DecodePrivateKey, DecodePublicKey, EncodePrivateKey, EncodePublicKey, Error,
    LineEnding, ObjectIdentifier,
};
use smaug_t::{DecapsulationKey, EncapsulationKey, ParameterSet, Smaug128, Timer};

type Private = DecapsulationKey<Smaug128>;
type Public = EncapsulationKey<Smaug128>;

const CERTIFICATE: &str = "-----BEGIN CERTIFICATE-----\nMAA=\n-----END CERTIFICATE-----\n";

/// A key in every form.
struct Files {
    key: Private,
    private_der: Vec<u8>,
    public_der: Vec<u8>,
    private_pem: String,
    public_pem: String,
}

fn files() -> Files {
    let key: Private = Stream::new("key files").key();
    Files {
        private_der: key.to_pkcs8_der().unwrap().as_bytes().into(),
        public_der: key.encapsulation_key().to_public_key_der().unwrap().into_vec(),
        private_pem: key.to_pkcs8_pem(LineEnding::LF).unwrap().to_string(),
        public_pem: key.encapsulation_key().to_public_key_pem(LineEnding::LF).unwrap(),
        key,
    }
}

fn octets(bytes: &[u8]) -> Vec<u8> {
    OctetStringRef::new(bytes).unwrap().to_der().unwrap()
}

/// The PKCS#8 of `expanded`, after `edit`.
fn pkcs8_with<'a>(expanded: &[u8], edit: impl FnOnce(&mut Fields<'a>)) -> Vec<u8> {
    let mut fields = (AlgorithmIdentifierRef { oid: Smaug128::OID, parameters: None }, None);
    edit(&mut fields);
    let (wrapped, (algorithm, public_key)) = (octets(expanded), fields);
    let private_key = OctetStringRef::new(&wrapped).unwrap();
    PrivateKeyInfoRef { algorithm, private_key, public_key }.to_der().unwrap()
}

type Fields<'a> = (AlgorithmIdentifierRef<'a>, Option<BitStringRef<'a>>);

#[track_caller]
fn assert_says<T: std::fmt::Debug>(outcome: Result<T, Error>, cause: &str) {
    let message = outcome.unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

fn round_trip<S: ParameterSet + AssociatedOid>() {
    let key = Stream::new("round trip").key::<S>();
    let public = key.encapsulation_key();
    let private_pem = key.to_pkcs8_pem(LineEnding::LF).unwrap();
    assert_eq!(DecapsulationKey::from_pkcs8_pem(&private_pem).unwrap(), key);
    let public_pem = public.to_public_key_pem(LineEnding::CRLF).unwrap();
    assert_eq!(&EncapsulationKey::from_public_key_pem(public_pem).unwrap(), public);
}

test_each_set!(round_trip);

#[test]
fn the_der_is_bouncy_castles() {
    let Files { key, private_der, public_der, .. } = files();
    let algorithm = "300d060b2b0601040181b01a050b01";
    let expanded = hex::encode(key.to_expanded_bytes());
    assert_eq!(
        hex::encode(private_der),
        format!("3082035a020100{algorithm}0482034404820340{expanded}")
    );
    let public = hex::encode(key.encapsulation_key());
    assert_eq!(hex::encode(public_der), format!("308202b8{algorithm}038202a500048202a0{public}"));
}

#[cfg(feature = "hybrid")]
#[test]
fn the_hybrids_der_is_as_documented() {
    use smaug_t::{Smaug192, Smaug256, hybrid::Hybrid};

    let key = Stream::new("hybrid").key::<Hybrid<Smaug192>>();
    let algorithm = "302306212a864886f71401be40937ac20481cd7081c541819719829965a2e13d83829e6b02";
    let (expanded, public) = (hex::encode(key.to_expanded_bytes()), key.encapsulation_key());
    assert_eq!(
        hex::encode(key.to_pkcs8_der().unwrap().as_bytes()),
        format!("30820590020100{algorithm}0482056404820560{expanded}")
    );
    assert_eq!(
        hex::encode(public.to_public_key_der().unwrap()),
        format!("3082048e{algorithm}038204650004820460{}", hex::encode(public))
    );
    let oids = [Hybrid::<Smaug128>::OID, Hybrid::<Smaug256>::OID, Hybrid::<Timer>::OID];
    assert_eq!(oids.map(|oid| oid.arcs().last().unwrap()), [1, 3, 4]);

    let file = key.to_pkcs8_der().unwrap();
    assert_says(
        DecapsulationKey::<Smaug192>::from_pkcs8_der(file.as_bytes()),
        "found a SMAUG-T192+X25519 key",
    );
}

#[test]
fn pem_loads_however_it_was_saved() {
    let Files { key, private_pem, public_pem, .. } = files();
    fn rewrap(pem: &str, width: usize) -> String {
        let lines: Vec<_> = pem.lines().collect();
        let [begin, body @ .., end] = &lines[..] else { panic!("no PEM block") };
        let body = body.concat();
        let body: Vec<_> = body.as_bytes().chunks(width).map(String::from_utf8_lossy).collect();
        format!("{begin}\n{}\n{end}\n", body.join("\n"))
    }
    let savers: [fn(&str) -> String; 20] = [
        |pem| pem.replace('\n', "\r\n"),
        |pem| pem.trim_end().into(),
        |pem| format!("Bag Attributes\n    friendlyName: 스마우그\n{pem}"),
        |pem| format!("A title\n\n{pem}").replace('\n', "\r\n").trim_end().into(),
        |pem| format!("\n\n{pem}\n \n"),
        |pem| format!("\u{feff}{pem}"),
        |pem| pem.replace('\n', " \t\n"),
        |pem| format!("key: |\n{pem}").replace('\n', "\n  "),
        |pem| rewrap(pem, 76),
        |pem| rewrap(pem, 70),
        |pem| rewrap(pem, usize::MAX),
        |pem| pem.replacen("MII", "M\nI\nI", 1),
        |pem| pem.replace('\n', "\r"),
        |pem| format!("{pem}Private-Key: (128 bit)\npriv:\n    00:c1:5a\n"),
        |pem| format!("{CERTIFICATE}{pem}# A comment\n{CERTIFICATE}"),
        |pem| format!("{}{pem}", CERTIFICATE.trim_end()),
        |pem| format!("\u{feff}{CERTIFICATE}\u{feff}{pem}"),
        |pem| format!("{pem}{}", &CERTIFICATE[..30]),
        |pem| format!("# {}\n{pem}", pem.replace("MII", "NII").replace('\n', "\n# ")),
        |pem| format!("{pem}{}", rewrap(pem, 76)),
    ];
    for (i, save) in savers.iter().enumerate() {
        assert_eq!(Private::from_pkcs8_pem(save(&private_pem)).as_ref(), Ok(&key), "saver {i}");
        let public = Public::from_public_key_pem(save(&public_pem));
        assert_eq!(public.as_ref(), Ok(key.encapsulation_key()), "saver {i}");
    }
}

#[test]
fn broken_pem_names_its_fault() {
    let pem = files().private_pem;
    let utf16: Vec<_> = pem.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_says(Private::from_pkcs8_pem(utf16), "ASCII or UTF-8");
    for (text, cause) in [
        (String::new(), "empty"),
        ("\u{feff} \r\n".into(), "empty"),
        ("A letter".into(), "no line starts with -----BEGIN"),
        (pem.replace('\n', " "), "-----BEGIN line is malformed"),
        (pem[..pem.len() / 2].into(), "truncated"),
        (format!("{}\n{CERTIFICATE}", &pem[..200]), "truncated"),
        (format!("{pem}{}", &pem[..200]), "truncated"),
        (pem.replace("END PRIVATE", "END PUBLIC"), "matching -----END"),
        (CERTIFICATE.into(), "found CERTIFICATE"),
        (pem.replacen("MII", "M I", 1), "Base64"),
        (pem.replace("PRIVATE", "ENCRYPTED PRIVATE"), "found ENCRYPTED PRIVATE KEY"),
        ("\n".repeat(1 << 20) + &pem, "too long"),
    ] {
        assert_says(Private::from_pkcs8_pem(text), cause);
    }
}

#[test]
fn a_file_cut_anywhere_says_so() {
    let pem = files().private_pem;
    for len in "-----BEGIN P".len()..pem.trim_end().len() {
        assert_says(Private::from_pkcs8_pem(&pem[..len]), "truncated");
    }
}

#[test]
fn each_half_is_taken_from_a_file_with_both() {
    let Files { key, private_pem, public_pem, .. } = files();
    for both in [format!("{private_pem}{public_pem}"), format!("{public_pem}{private_pem}")] {
        assert_eq!(Private::from_pkcs8_pem(&both).as_ref(), Ok(&key));
        assert_eq!(Public::from_public_key_pem(&both).as_ref(), Ok(key.encapsulation_key()));
    }
}

#[test]
fn two_different_keys_are_ambiguous() {
    let (files, other) = (files(), Stream::new("other").key::<Smaug128>());
    let private = files.private_pem + &other.to_pkcs8_pem(LineEnding::LF).unwrap();
    assert_says(Private::from_pkcs8_pem(private), "ambiguous");
    let other = other.encapsulation_key().to_public_key_pem(LineEnding::LF).unwrap();
    assert_says(Public::from_public_key_pem(files.public_pem + &other), "ambiguous");
}

#[test]
fn an_error_repeats_no_long_label() {
    let pem = files().private_pem;
    let body: String = pem.lines().filter(|line| !line.starts_with('-')).collect();
    for label in ["A".repeat(30_000), body[..1000].into(), body[64..96].into()] {
        let error = Private::from_pkcs8_pem(pem.replace("PRIVATE KEY", &label)).unwrap_err();
        assert!(!format!("{error} {error:?}").contains(&label[..8]), "{error}");
    }
}

/// A bare key is easily taken for DER, whose errors would then quote its first bytes.
#[test]
fn an_error_does_not_depend_on_a_bare_secret() {
    let algorithm = AlgorithmIdentifierRef { oid: Smaug128::OID, parameters: None };
    let refusals = |first: u8| {
        let secret = [&[first, first / 2][..], &[0x55; 830]].concat();
        let unwrapped = PrivateKeyInfoRef::new(algorithm, OctetStringRef::new(&secret).unwrap());
        [&secret, &unwrapped.to_der().unwrap()].map(|der| Private::from_pkcs8_der(der).unwrap_err())
    };
    for first in 0..=255 {
        assert_eq!(refusals(first), refusals(0), "{first}");
    }
}

#[cfg(any(unix, windows))]
#[test]
fn the_traits_read_a_file_as_they_read_text() {
    let Files { key, private_pem, public_pem, .. } = files();
    let file = tempfile::NamedTempFile::new().unwrap();
    let text = format!("\u{feff}{public_pem}{private_pem}Regards\n");
    // The comment is in EUC-KR.
    std::fs::write(&file, [text.as_bytes(), b"# \xC5\xB0\n"].concat()).unwrap();
    assert_eq!(Private::read_pkcs8_pem_file(&file).as_ref(), Ok(&key));
    assert_eq!(Public::read_public_key_pem_file(&file).as_ref(), Ok(key.encapsulation_key()));

    file.as_file().set_len(2 << 20).unwrap();
    let too_long = pkcs8::der::ErrorKind::Overlength.into();
    assert_eq!(Private::read_pkcs8_pem_file(&file), Err(too_long));
    let missing = pkcs8::der::ErrorKind::FileNotFound.into();
    assert_eq!(Private::read_pkcs8_pem_file(file.path().with_extension("none")), Err(missing));
}

#[cfg(any(unix, windows))]
#[test]
fn the_traits_read_a_der_file_as_they_read_bytes() {
    let Files { key, private_der, public_der, .. } = files();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, public_der).unwrap();
    assert_eq!(Public::read_public_key_der_file(&file).as_ref(), Ok(key.encapsulation_key()));
    std::fs::write(&file, private_der).unwrap();
    assert_eq!(Private::read_pkcs8_der_file(&file).as_ref(), Ok(&key));

    // The traits' own errors would quote the first bytes of a bare key.
    let bare = key.to_expanded_bytes();
    std::fs::write(&file, &bare).unwrap();
    assert_eq!(Private::read_pkcs8_der_file(&file), DecodePrivateKey::from_pkcs8_der(&bare));
    assert_eq!(
        Public::read_public_key_der_file(&file),
        DecodePublicKey::from_public_key_der(&bare)
    );

    file.as_file().set_len(2 << 20).unwrap();
    let too_long = pkcs8::der::ErrorKind::Overlength;
    assert_eq!(Private::read_pkcs8_der_file(&file), Err(too_long.into()));
    assert_eq!(Public::read_public_key_der_file(&file), Err(spki::Error::Asn1(too_long.into())));
}

/// Each small line width must end in a key or an error.
#[test]
fn no_layout_makes_the_decoder_panic() {
    let public = files().key.encapsulation_key().to_public_key_pem(LineEnding::LF).unwrap();
    let body: String = public.lines().filter(|line| !line.starts_with('-')).collect();
    for width in 1..=9 {
        for len in (0..40).chain(body.len() - 12..=body.len()) {
            let lines: Vec<_> = body.as_bytes()[..len].chunks(width).collect();
            let (begin, end) = (b"-----BEGIN PUBLIC KEY-----\n", b"\n-----END PUBLIC KEY-----");
            let outcome =
                Public::from_public_key_pem([begin, &lines.join(&b'\n')[..], end].concat());
            assert!(outcome.is_err() || len == body.len(), "width {width}, length {len}");
        }
    }
}

#[test]
fn the_wrong_half_is_named() {
    let files = files();
    assert_eq!(Private::from_pkcs8_der(&files.public_der), Err(Error::PublicForPrivate));
    assert_eq!(Private::from_pkcs8_pem(&files.public_pem), Err(Error::PublicForPrivate));
    assert_eq!(Public::from_public_key_der(&files.private_der), Err(Error::PrivateForPublic));
    assert_eq!(Public::from_public_key_pem(&files.private_pem), Err(Error::PrivateForPublic));
}

#[test]
fn another_set_or_algorithm_is_named() {
    let files = files();
    // These two sets have keys of the same lengths.
    let other_set = "expected a TiMER key, found a SMAUG-T128 key";
    assert_says(DecapsulationKey::<Timer>::from_pkcs8_der(&files.private_der), other_set);
    assert_says(EncapsulationKey::<Timer>::from_public_key_der(&files.public_der), other_set);

    let x25519 = ObjectIdentifier::new_unwrap("1.3.101.110");
    let der = pkcs8_with(&[7; 32], |(algorithm, _)| algorithm.oid = x25519);
    assert_says(Private::from_pkcs8_der(&der), "another algorithm (OID 1.3.101.110)");

    let expanded = files.key.to_expanded_bytes();
    let der = pkcs8_with(&expanded, |(algorithm, _)| algorithm.parameters = Some(AnyRef::NULL));
    assert_eq!(Private::from_pkcs8_der(&der), Err(Error::Parameters));
}

#[test]
fn der_of_another_length_is_refused() {
    let Files { mut private_der, public_der, .. } = files();
    for len in 0..private_der.len() {
        assert_eq!(Private::from_pkcs8_der(&private_der[..len]), Err(Error::Truncated), "{len}");
    }
    for len in 0..public_der.len() {
        assert_eq!(Public::from_public_key_der(&public_der[..len]), Err(Error::Truncated), "{len}");
    }
    private_der.push(0);
    assert_says(Private::from_pkcs8_der(&private_der), "trailing data");
    assert_says(
        Private::from_pkcs8_der(&pkcs8_with(&[0; 64], |_| ())),
        "expected 832 bytes, got 64",
    );
}

#[test]
fn every_path_checks_the_private_key() {
    let mut expanded = files().key.to_expanded_bytes().to_vec();
    expanded[0] = 0xFF;
    let der = pkcs8_with(&expanded, |_| ());
    let pem = pkcs8::der::pem::encode_string("PRIVATE KEY", LineEnding::LF, &der).unwrap();

    let cause = Err(Error::Key(smaug_t::Error::InvalidCode));
    assert_eq!(Private::from_pkcs8_der(&der), cause);
    assert_eq!(Private::from_pkcs8_pem(&pem), cause);
    let cause = Err(pkcs8::KeyError::Invalid.into());
    assert_eq!(<Private as DecodePrivateKey>::from_pkcs8_der(&der), cause);
    assert_eq!(<Private as DecodePrivateKey>::from_pkcs8_pem(&pem), cause);
}

#[test]
fn a_repeated_public_key_must_match() {
    let key = files().key;
    let with_public = |public: &[u8]| {
        let wrapped = octets(public);
        let bits = BitStringRef::from_bytes(&wrapped).unwrap();
        Private::from_pkcs8_der(&pkcs8_with(&key.to_expanded_bytes(), |fields| {
            fields.1 = Some(bits)
        }))
    };
    assert_eq!(with_public(key.encapsulation_key().as_bytes()).as_ref(), Ok(&key));
    assert_eq!(with_public(&[0; 672]), Err(Error::Key(smaug_t::Error::ForeignPublicKey)));
}

#[test]
fn the_traits_read_the_same_files() {
    let Files { key, private_pem, public_pem, private_der, public_der } = files();
    let private = <Private as DecodePrivateKey>::from_pkcs8_pem(&format!("{private_pem}\n"));
    assert_eq!(private.as_ref(), Ok(&key));
    let public = <Public as DecodePublicKey>::from_public_key_pem(&format!("{public_pem}\n"));
    assert_eq!(public.as_ref(), Ok(key.encapsulation_key()));

    let unknown = spki::Error::OidUnknown { oid: Smaug128::OID };
    let public = <EncapsulationKey<Timer> as DecodePublicKey>::from_public_key_der(&public_der);
    assert_eq!(public, Err(unknown));
    let private = <DecapsulationKey<Timer> as DecodePrivateKey>::from_pkcs8_der(&private_der);
    assert_eq!(private, Err(unknown.into()));
}
