//! A TLS 1.3 handshake over loopback with SMAUG-T192 joined to X25519.
//!
//! ```sh
//! cargo run --release --all-features --example tls
//! ```

use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

use rustls::crypto::ring;
use rustls::version::TLS13;
use rustls::{
    ClientConfig, ClientConnection, NamedGroup, RootCertStore, ServerConfig, ServerConnection,
    StreamOwned,
};
use smaug_t::rustls::{KeyShares, KxGroup};
use smaug_t::{ParameterSet, Smaug192};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Any private-use value will do, so long as both sides agree on it.
const CODE_POINT: u16 = 0xFE31;

fn main() -> Result<()> {
    #[allow(deprecated, reason = "for lacking a post-quantum group, which this gives it")]
    let mut provider = ring::default_provider();
    let group = KxGroup::<Smaug192>::with_x25519(CODE_POINT, &provider)?;
    // Not added to the default list: a rustls server would prefer its P-384.
    provider.kx_groups = vec![group.leak(), ring::kx_group::X25519];
    let provider = Arc::new(provider);

    let identity = rcgen::generate_simple_self_signed(["localhost".into()])?;
    let mut roots = RootCertStore::empty();
    roots.add(identity.cert.der().clone())?;
    let server = ServerConfig::builder_with_provider(provider.clone())
        .with_protocol_versions(&[&TLS13])?
        .with_no_client_auth()
        .with_single_cert(vec![identity.cert.into()], identity.signing_key.into())?;
    let mut client = ClientConfig::builder_with_provider(provider)
        .with_protocol_versions(&[&TLS13])?
        .with_root_certificates(roots)
        .with_no_client_auth();
    client.kx_selector = &KeyShares;

    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let socket = TcpStream::connect(listener.local_addr()?)?;
    let serving = thread::spawn(move || shout_back(&listener, server));

    let connection = ClientConnection::new(Arc::new(client), "localhost".try_into()?)?;
    let mut stream = StreamOwned::new(connection, socket);
    stream.write_all(b"hello\n")?;
    let reply = read_line(&mut stream)?;
    serving.join().expect("the server panicked")?;

    let agreed = stream.conn.negotiated_key_exchange_group().ok_or("no group was agreed")?.name();
    if agreed != NamedGroup::from(CODE_POINT) {
        return Err(format!("the handshake fell back to {agreed:?}").into());
    }
    println!("version: {:?}", stream.conn.protocol_version().ok_or("no version was agreed")?);
    println!("group:   {:#06X} ({} with X25519)", u16::from(agreed), Smaug192::NAME);
    print!("reply:   {reply}");
    Ok(())
}

/// Answers one client's first line in capitals.
fn shout_back(listener: &TcpListener, config: ServerConfig) -> Result<()> {
    let (socket, _) = listener.accept()?;
    let mut stream = StreamOwned::new(ServerConnection::new(Arc::new(config))?, socket);
    let line = read_line(&mut stream)?;
    stream.write_all(line.to_uppercase().as_bytes())?;
    Ok(stream.flush()?)
}

fn read_line(stream: &mut impl std::io::Read) -> Result<String> {
    let mut line = String::new();
    BufReader::new(stream).read_line(&mut line)?;
    Ok(line)
}

#[test]
fn completes_a_handshake_in_the_hybrid_group() -> Result<()> {
    main()
}
