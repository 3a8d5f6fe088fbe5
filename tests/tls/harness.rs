//! Clients and servers, and handshakes between them that run in memory.

use std::io::{Read, Write};
use std::sync::{Arc, LazyLock};

use rustls::crypto::CryptoProvider;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::{Acceptor, ClientHello};
use rustls::{
    ClientConfig, ClientConnection, CommonState, ConfigBuilder, Connection, HandshakeKind,
    NamedGroup, RootCertStore, ServerConfig, ServerConnection, WantsVersions, quic,
};
use smaug_t::ParameterSet;
use smaug_t::rustls::{KxGroup, ServerConfigs};

type Builder<Side> = ConfigBuilder<Side, WantsVersions>;
pub type Outcome = Result<(NamedGroup, HandshakeKind), rustls::Error>;

static IDENTITY: LazyLock<(CertificateDer, PrivateKeyDer)> = LazyLock::new(|| {
    let identity = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
    (identity.cert.into(), identity.signing_key.into())
});

fn finish_client(builder: Builder<ClientConfig>) -> Result<ClientConfig, rustls::Error> {
    let mut roots = RootCertStore::empty();
    roots.add(IDENTITY.0.clone())?;
    let builder = builder.with_safe_default_protocol_versions()?;
    Ok(builder.with_root_certificates(roots).with_no_client_auth())
}

fn finish_server(builder: Builder<ServerConfig>) -> Result<ServerConfig, rustls::Error> {
    let builder = builder.with_safe_default_protocol_versions()?.with_no_client_auth();
    builder.with_single_cert(vec![IDENTITY.0.clone()], IDENTITY.1.clone_key())
}

pub fn client<S: ParameterSet>(group: &KxGroup<S>) -> Arc<ClientConfig> {
    group.client_config(finish_client).unwrap().into()
}

pub fn server<S: ParameterSet>(group: &KxGroup<S>) -> ServerConfigs {
    group.server_configs(finish_server).unwrap()
}

pub fn single_server<S: ParameterSet>(group: &KxGroup<S>) -> Arc<ServerConfig> {
    group.single_server_config(finish_server).unwrap().into()
}

pub fn plain_client(provider: &CryptoProvider) -> Arc<ClientConfig> {
    finish_client(ClientConfig::builder_with_provider(provider.clone().into())).unwrap().into()
}

pub fn plain_server(provider: &CryptoProvider) -> Arc<ServerConfig> {
    finish_server(ServerConfig::builder_with_provider(provider.clone().into())).unwrap().into()
}

pub trait Server {
    fn config(&self, hello: &ClientHello) -> Arc<ServerConfig>;
}

impl Server for ServerConfigs {
    fn config(&self, hello: &ClientHello) -> Arc<ServerConfig> {
        self.choose(hello)
    }
}

impl Server for Arc<ServerConfig> {
    fn config(&self, _: &ClientHello) -> Arc<ServerConfig> {
        self.clone()
    }
}

/// Both ends, once the server has read the first hello.
pub fn begin(
    client: &Arc<ClientConfig>,
    server: &dyn Server,
) -> Result<[Connection; 2], rustls::Error> {
    let mut client = ClientConnection::new(client.clone(), "localhost".try_into().unwrap())?;
    let (mut hello, mut acceptor) = (Vec::new(), Acceptor::default());
    client.write_tls(&mut hello).unwrap();
    let mut hello = &hello[..];
    while !hello.is_empty() {
        acceptor.read_tls(&mut hello).unwrap();
    }
    let accepted = acceptor.accept().map_err(|(error, _)| error)?.unwrap();
    let config = server.config(&accepted.client_hello());
    let server: ServerConnection = accepted.into_connection(config).map_err(|(error, _)| error)?;
    Ok([client.into(), server.into()])
}

/// Carries one flight, after `tamper` has had its way with it.
pub fn carry(
    from: &mut Connection,
    to: &mut Connection,
    tamper: impl FnOnce(&mut [u8]),
) -> Result<(), rustls::Error> {
    let mut wire = Vec::new();
    while from.wants_write() {
        from.write_tls(&mut wire).unwrap();
    }
    tamper(&mut wire);
    let mut wire = &wire[..];
    while !wire.is_empty() {
        to.read_tls(&mut wire).unwrap();
        to.process_new_packets()?;
    }
    Ok(())
}

/// Both ends, after a handshake and a message.
pub fn connect(
    client: &Arc<ClientConfig>,
    server: &dyn Server,
) -> Result<[Connection; 2], rustls::Error> {
    let [mut client, mut server] = begin(client, server)?;
    client.writer().write_all(b"hello").unwrap();
    for _ in 0..3 {
        carry(&mut server, &mut client, |_| ())?;
        carry(&mut client, &mut server, |_| ())?;
    }
    let mut received = [0; 5];
    server.reader().read_exact(&mut received).unwrap();
    assert_eq!(&received, b"hello");
    Ok([client, server])
}

fn outcome(end: &CommonState) -> Outcome {
    assert!(!end.is_handshaking());
    Ok((end.negotiated_key_exchange_group().unwrap().name(), end.handshake_kind().unwrap()))
}

pub fn tls(client: &Arc<ClientConfig>, server: &dyn Server) -> Outcome {
    outcome(&connect(client, server)?[0])
}

pub fn quic(client: &Arc<ClientConfig>, server: &Arc<ServerConfig>) -> Outcome {
    #[allow(deprecated, reason = "these flights have no packet number spaces")]
    fn carry(from: &mut quic::Connection, to: &mut quic::Connection) -> Result<(), rustls::Error> {
        loop {
            let mut flight = Vec::new();
            if from.write_hs(&mut flight).is_none() && flight.is_empty() {
                return Ok(());
            }
            if !flight.is_empty() {
                to.read_hs(&flight)?;
            }
        }
    }

    let (version, name) = (quic::Version::V1, "localhost".try_into().unwrap());
    let mut client = quic::ClientConnection::new(client.clone(), version, name, vec![0])?.into();
    let mut server = quic::ServerConnection::new(server.clone(), version, vec![0])?.into();
    for _ in 0..3 {
        carry(&mut client, &mut server)?;
        carry(&mut server, &mut client)?;
    }
    assert!(!server.is_handshaking());
    outcome(&client)
}
