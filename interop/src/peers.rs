//! The other implementations, behind one interface over bytes.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use crate::{Result, require};

/// `Peer.java` has the same.
pub const PASSWORD: &str = "under the mountain";

/// How keys pass between the two sides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Raw,
    Der,
    Pem,
    /// PEM, with the private key under [`PASSWORD`].
    Encrypted,
    /// DER, which Bouncy Castle uses through Java's standard interface.
    Jca,
}

pub trait Peer {
    /// A private key and its public key.
    fn generate(&mut self) -> Result<[Vec<u8>; 2]>;
    /// A ciphertext and its shared key.
    fn encapsulate(&mut self, public: &[u8]) -> Result<[Vec<u8>; 2]>;
    fn decapsulate(&mut self, private: &[u8], ciphertext: &[u8]) -> Result<Vec<u8>>;
}

/// The authors' reference C, as the `kpqc` crate wraps it.
pub struct Kpqc(pub &'static kpqc::KeyEncapsulationAlgorithm);

impl Peer for Kpqc {
    fn generate(&mut self) -> Result<[Vec<u8>; 2]> {
        let pair = self.0.generate_key_pair()?;
        Ok([pair.secret_key.clone(), pair.public_key.clone()])
    }

    fn encapsulate(&mut self, public: &[u8]) -> Result<[Vec<u8>; 2]> {
        let sent = self.0.encapsulate(public)?;
        Ok([sent.ciphertext.clone(), sent.shared_secret.clone()])
    }

    fn decapsulate(&mut self, private: &[u8], ciphertext: &[u8]) -> Result<Vec<u8>> {
        Ok(self.0.decapsulate(ciphertext, private)?)
    }
}

/// A running `Peer.java`, which answers each line with a line.
pub struct Java {
    process: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
}

impl Java {
    pub fn start(mut command: impl Iterator<Item = OsString>) -> Result<Self> {
        let mut process = Command::new(command.next().ok_or("run this through scripts/interop")?)
            .args(command)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let requests = process.stdin.take().expect("piped above");
        let replies = BufReader::new(process.stdout.take().expect("piped above"));
        Ok(Self { process, requests, replies })
    }

    pub fn finish(mut self) -> Result<()> {
        drop(self.requests);
        require(self.process.wait()?.success(), "Java failed")
    }
}

pub struct BouncyCastle<'a> {
    pub java: &'a mut Java,
    pub set: &'static str,
    pub format: Format,
}

impl BouncyCastle<'_> {
    fn ask<const N: usize>(&mut self, verb: &str, arguments: &[&[u8]]) -> Result<[Vec<u8>; N]> {
        let arguments: Vec<_> = arguments.iter().map(hex::encode).collect();
        let request = format!("{verb} {} {:?} {}\n", self.set, self.format, arguments.join(" "));
        self.java.requests.write_all(request.as_bytes())?;

        let mut reply = String::new();
        self.java.replies.read_line(&mut reply)?;
        let fields: std::result::Result<Vec<_>, _> =
            reply.split_whitespace().map(hex::decode).collect();
        Ok(fields?.try_into().map_err(|_| format!("Java gave no answer to `{verb}`"))?)
    }
}

impl Peer for BouncyCastle<'_> {
    fn generate(&mut self) -> Result<[Vec<u8>; 2]> {
        self.ask("generate", &[])
    }

    fn encapsulate(&mut self, public: &[u8]) -> Result<[Vec<u8>; 2]> {
        self.ask("encapsulate", &[public])
    }

    fn decapsulate(&mut self, private: &[u8], ciphertext: &[u8]) -> Result<Vec<u8>> {
        self.ask("decapsulate", &[private, ciphertext]).map(|[key]| key)
    }
}
