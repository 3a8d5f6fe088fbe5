//! One `tokio-rustls` server and two clients over loopback: SMAUG-T192 joined to X25519 for the
//! client that has it, and a classical group for the one that does not.
//!
//! ```sh
//! cargo run --release --features rustls --example tls
//! ```

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use rustls::pki_types::PrivateKeyDer;
use rustls::server::Acceptor;
use rustls::{ClientConfig, ConfigBuilder, RootCertStore, WantsVersions};
use smaug_t::Smaug192;
use smaug_t::rustls::{KxGroup, Negotiated, ServerConfigs};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::{LazyConfigAcceptor, TlsConnector};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A private-use value that both sides agree on. `docs/tls.md` lists those that others use.
const CODE_POINT: u16 = 0xFED3;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let [with_smaug, stock] = run().await?;
    println!("a client with SMAUG-T: {with_smaug:?}");
    println!("a stock client:        {stock:?}");
    Ok(())
}

async fn run() -> Result<[Negotiated; 2]> {
    let identity = rcgen::generate_simple_self_signed(["localhost".into()])?;
    let (certificate, key) = (identity.cert.der(), PrivateKeyDer::from(identity.signing_key));
    let mut roots = RootCertStore::empty();
    roots.add(certificate.clone())?;

    #[allow(deprecated, reason = "for lacking a post-quantum group, which this gives it")]
    let provider = rustls::crypto::ring::default_provider();
    let group = KxGroup::<Smaug192>::with_x25519(CODE_POINT, &provider)?;

    let server = group.server_configs(|builder| {
        let builder = builder.with_safe_default_protocol_versions()?.with_no_client_auth();
        builder.with_single_cert(vec![certificate.clone()], key.clone_key())
    })?;
    let finish_client = |builder: ConfigBuilder<ClientConfig, WantsVersions>| {
        let builder = builder.with_safe_default_protocol_versions()?;
        Ok(builder.with_root_certificates(roots.clone()).with_no_client_auth())
    };
    let with_smaug = group.client_config(finish_client)?;
    let stock = finish_client(ClientConfig::builder_with_provider(provider.into()))?;

    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let address = listener.local_addr()?;
    let (_, first) =
        tokio::try_join!(greet(&listener, &server), visit(address, with_smaug, &group))?;
    let (_, second) = tokio::try_join!(greet(&listener, &server), visit(address, stock, &group))?;
    Ok([first, second])
}

/// Serves one client, with the configuration that suits its hello.
async fn greet(listener: &TcpListener, server: &ServerConfigs) -> Result<()> {
    let (socket, _) = listener.accept().await?;
    let start = LazyConfigAcceptor::new(Acceptor::default(), socket).await?;
    let config = server.choose(&start.client_hello());
    let mut stream = start.into_stream(config).await?;
    stream.write_all(b"hello").await?;
    Ok(stream.shutdown().await?)
}

/// Reads the greeting, and tells what protected it.
async fn visit(
    address: SocketAddr,
    config: ClientConfig,
    group: &KxGroup<Smaug192>,
) -> Result<Negotiated> {
    let socket = TcpStream::connect(address).await?;
    let connector = TlsConnector::from(Arc::new(config));
    let mut stream = connector.connect("localhost".try_into()?, socket).await?;
    stream.read_to_end(&mut Vec::new()).await?;
    Ok(group.negotiated(stream.get_ref().1).ok_or("the handshake is not done")?)
}

#[tokio::test]
async fn each_client_gets_its_best_group() {
    assert_eq!(run().await.unwrap(), [Negotiated::SmaugT, Negotiated::Classical]);
}
