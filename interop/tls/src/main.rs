//! Shakes hands with `peer.go`, whose binary is the argument, in both roles and on `ring`.

use std::io::{BufRead, BufReader, Read};
use std::net::TcpStream;
use std::ops::DerefMut;
use std::process::{Child, Command, Stdio};

use rustls::NamedGroup::{self, X25519, X25519MLKEM768, secp256r1};
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::Acceptor;
use rustls::{ClientConnection, ConnectionCommon, HandshakeKind, RootCertStore, SideData, Stream};
use smaug_t::Smaug192;
use smaug_t::rustls::{KxGroup, MlKemGroup, with_ml_kem};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Ours = KxGroup<Smaug192>;
/// The group, and whether it took a retry. `None` stands for a refusal.
type Outcome = Option<(NamedGroup, bool)>;

fn main() -> Result<()> {
    let program = std::env::args().nth(1).ok_or("pass the path of the Go peer")?;
    #[allow(deprecated, reason = "for lacking a post-quantum group, which this gives it")]
    let ring = rustls::crypto::ring::default_provider();
    let provider = with_ml_kem(ring, &[MlKemGroup::X25519MlKem768])?;
    let preferred = Ours::with_x25519(0xFED3, &provider)?;
    let required = preferred.clone().required();

    let direct = |group| Some((group, false));
    let retried = |group| Some((group, true));
    // Go's flags, our group, and the outcomes with us as client and as server.
    let cases = [
        ("", &preferred, direct(X25519MLKEM768), direct(X25519MLKEM768)),
        ("-group=0x11EC", &preferred, direct(X25519MLKEM768), direct(X25519MLKEM768)),
        ("-group=0x1D", &preferred, retried(X25519), direct(X25519)),
        ("-group=0x17", &preferred, retried(secp256r1), direct(secp256r1)),
        ("-group=0x17 -tls12", &preferred, direct(secp256r1), direct(secp256r1)),
        ("", &required, None, None),
    ];
    for (flags, ours, as_client, as_server) in cases {
        check(&program, flags, as_client, |go| go.connect(ours))?;
        check(&program, &format!("-client {flags}"), as_server, |go| go.accept(ours))?;
    }
    Ok(())
}

fn check(
    program: &str,
    flags: &str,
    expected: Outcome,
    handshake: impl FnOnce(&mut Go) -> Result<(NamedGroup, bool)>,
) -> Result<()> {
    let mut go = Go::start(program, flags)?;
    let outcome = handshake(&mut go);
    drop(go.socket);
    let complaint = String::from_utf8(go.process.wait_with_output()?.stderr)?;
    println!("go {flags:27} {outcome:?}");
    let is_expected = match outcome {
        Ok(agreed) => expected == Some(agreed),
        Err(_) => expected.is_none() && complaint.contains("tls: "),
    };
    if is_expected { Ok(()) } else { Err(format!("expected {expected:?}. {complaint}").into()) }
}

/// A running peer, and a connection to it.
struct Go {
    process: Child,
    socket: TcpStream,
    certificate: CertificateDer<'static>,
    key: PrivateKeyDer<'static>,
}

impl Go {
    fn start(program: &str, flags: &str) -> Result<Self> {
        let mut command = Command::new(program);
        command.args(flags.split_whitespace()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = command.spawn()?;
        let line = read_line(process.stdout.take().ok_or("no pipe")?)?;
        let [address, certificate, key] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            return Err(format!("the peer failed: {:?}", process.wait_with_output()?).into());
        };
        Ok(Self {
            process,
            socket: TcpStream::connect(address)?,
            certificate: hex::decode(certificate)?.into(),
            key: hex::decode(key)?.try_into()?,
        })
    }

    fn connect(&mut self, ours: &Ours) -> Result<(NamedGroup, bool)> {
        let mut roots = RootCertStore::empty();
        roots.add(self.certificate.clone())?;
        let config = ours.client_config(|builder| {
            let builder = builder.with_safe_default_protocol_versions()?;
            Ok(builder.with_root_certificates(roots).with_no_client_auth())
        })?;
        self.finish(ClientConnection::new(config.into(), "localhost".try_into()?)?)
    }

    fn accept(&mut self, ours: &Ours) -> Result<(NamedGroup, bool)> {
        let server = ours.server_configs(|builder| {
            let builder = builder.with_safe_default_protocol_versions()?.with_no_client_auth();
            builder.with_single_cert(vec![self.certificate.clone()], self.key.clone_key())
        })?;
        let mut acceptor = Acceptor::default();
        let accepted = loop {
            if acceptor.read_tls(&mut self.socket)? == 0 {
                return Err("the peer sent no hello".into());
            }
            if let Some(accepted) = acceptor.accept().map_err(|(error, _)| error)? {
                break accepted;
            }
        };
        let config = server.choose(&accepted.client_hello());
        match accepted.into_connection(config) {
            Ok(connection) => self.finish(connection),
            Err((error, mut alert)) => {
                alert.write_all(&mut self.socket)?;
                Err(error.into())
            }
        }
    }

    /// Completes the handshake, and checks that Go has the same group and keys.
    fn finish<Side: SideData>(
        &mut self,
        mut connection: impl DerefMut<Target = ConnectionCommon<Side>>,
    ) -> Result<(NamedGroup, bool)> {
        let theirs = read_line(Stream::new(&mut connection, &mut self.socket))?;
        let group = connection.negotiated_key_exchange_group().ok_or("no group")?.name();
        let exported = connection.export_keying_material([0; 32], b"interop", None)?;
        if theirs != format!("{} {}\n", u16::from(group), hex::encode(exported)) {
            return Err("the two ends disagree on the group or the keys".into());
        }
        Ok((group, connection.handshake_kind() == Some(HandshakeKind::FullWithHelloRetryRequest)))
    }
}

fn read_line(source: impl Read) -> Result<String> {
    let mut line = String::new();
    BufReader::new(source).read_line(&mut line)?;
    Ok(line)
}
