use std::fs::File;

use super::*;

/// A scratch folder with a key pair, a letter, and that letter sealed.
struct Desk(PathBuf);

const LETTER: &[u8] = b"Meet me under the mountain.";

impl Desk {
    fn new(test: &str) -> Self {
        let desk = Self(std::env::temp_dir().join(format!("seal-{}-{test}", std::process::id())));
        fs::create_dir(&desk.0).unwrap();
        keygen(&desk.at("private"), &desk.at("public"), DEFAULT_SET).unwrap();
        fs::write(desk.at("letter"), LETTER).unwrap();
        seal(&desk.at("public"), &desk.at("letter"), &desk.at("sealed")).unwrap();
        desk
    }

    fn at(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    #[track_caller]
    fn assert_refuses(&self, key: &str, input: &str, cause: &str) {
        let error = open(&self.at(key), &self.at(input), &self.at("out")).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert!(!self.at("out").exists());
    }
}

impl Drop for Desk {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.0).unwrap();
    }
}

#[test]
fn opens_what_it_sealed() {
    let desk = Desk::new("opens");
    open(&desk.at("private"), &desk.at("sealed"), &desk.at("out")).unwrap();
    assert_eq!(fs::read(desk.at("out")).unwrap(), LETTER);
    let sealed = fs::read(desk.at("sealed")).unwrap();
    assert!(sealed.starts_with(b"smaug-t sealed file 2\nSMAUG-T192+X25519\n"));
    assert_eq!(sealed.len(), 40 + 1024 + LETTER.len() + 16);

    #[cfg(unix)]
    for secret in ["private", "out"] {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(fs::metadata(desk.at(secret)).unwrap().permissions().mode() & 0o077, 0);
    }
}

#[test]
fn a_wrong_key_leaves_no_output() {
    let desk = Desk::new("wrong-key");
    keygen(&desk.at("other"), &desk.at("other-public"), DEFAULT_SET).unwrap();
    desk.assert_refuses("other", "sealed", "sealed to another key");
    keygen(&desk.at("timer"), &desk.at("timer-public"), AnySet::Timer).unwrap();
    desk.assert_refuses(
        "timer",
        "sealed",
        "sealed to a SMAUG-T192+X25519 key, and this is a TiMER key",
    );
    desk.assert_refuses("public", "sealed", "expected a private key, found a public key");
    desk.assert_refuses("letter", "sealed", "not valid PEM");
}

#[test]
fn a_damaged_file_leaves_no_output() {
    let desk = Desk::new("damaged");
    let sealed = fs::read(desk.at("sealed")).unwrap();
    let refuses = |bytes: &[u8], cause| {
        fs::write(desk.at("damaged"), bytes).unwrap();
        desk.assert_refuses("private", "damaged", cause);
    };
    let (header, overhead) = (format::header(DEFAULT_SET).len(), sealed.len() - LETTER.len());
    for at in [header, overhead, sealed.len() - 1] {
        let mut flipped = sealed.clone();
        flipped[at] ^= 1;
        refuses(&flipped, "damaged, or");
    }
    refuses(&sealed[..sealed.len() - 1], "damaged, or");
    for len in [0, header - 1, header, overhead - 1] {
        refuses(&sealed[..len], "truncated");
    }
    refuses(&sealed[1..], "not a sealed file");
}

#[test]
fn an_oversized_file_is_refused() {
    let desk = Desk::new("oversized");
    File::create(desk.at("huge")).unwrap().set_len(MAX_KEY_FILE as u64 + 1).unwrap();
    desk.assert_refuses("huge", "sealed", "too large");
}

#[test]
fn nothing_is_overwritten() {
    let desk = Desk::new("overwrite");
    let kept = desk.at("kept");
    fs::write(&kept, "precious").unwrap();
    for outcome in [
        keygen(&kept, &desk.at("new"), DEFAULT_SET),
        keygen(&desk.at("new"), &kept, DEFAULT_SET),
        seal(&desk.at("public"), &desk.at("letter"), &kept),
        open(&desk.at("private"), &desk.at("sealed"), &kept),
    ] {
        assert!(outcome.unwrap_err().to_string().contains("already exists"));
    }
    assert_eq!(fs::read(&kept).unwrap(), b"precious");
    assert!(!desk.at("new").exists());
}

#[test]
fn opens_a_file_of_format_1() {
    let desk = Desk::new("format-1");
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format_v1/seal");
    let letter = stored.join("letter.txt");
    seal(&stored.join("public.pem"), &letter, &desk.at("new")).unwrap();
    for (sealed, out) in [(stored.join("letter.sealed"), "old-out"), (desk.at("new"), "new-out")] {
        open(&stored.join("private.pem"), &sealed, &desk.at(out)).unwrap();
        assert_eq!(fs::read(desk.at(out)).unwrap(), fs::read(&letter).unwrap());
    }
}

#[test]
fn every_set_seals_and_opens() {
    for &set in AnySet::ALL {
        let key = AnyDecapsulationKey::try_generate(set).unwrap();
        let mut contents = LETTER.to_vec();
        let [before, after] = format::seal(&key.encapsulation_key(), &mut contents).unwrap();
        assert!(before.len() + after.len() <= format::MAX_OVERHEAD);
        assert_eq!(format::open(&key, &mut [before, contents, after].concat()).unwrap(), LETTER);
    }
}

#[test]
fn an_unfinished_file_never_has_its_name() {
    let desk = Desk::new("unfinished");
    let count = || fs::read_dir(&desk.0).unwrap().count();
    let before = count();
    let outcome = create(&desk.at("out"), Readers::Owner, |file| {
        file.write_all(LETTER)?;
        assert!(!desk.at("out").exists());
        Err(std::io::ErrorKind::StorageFull.into())
    });
    assert!(outcome.is_err());
    assert_eq!(count(), before);
}
