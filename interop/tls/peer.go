// Command peer is one end of one TLS connection, on Go's crypto/tls.
//
// It prints a loopback address, its certificate and its key on one line, and takes the role that
// -client gives it on the first connection there. Both ends use that throwaway identity. After the
// handshake it sends the group and exported keying material, for the other end to compare.
package main

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"flag"
	"fmt"
	"log"
	"net"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	isClient := flag.Bool("client", false, "be the TLS client")
	group := flag.Uint("group", 0, "the only group, in place of Go's defaults")
	tls12 := flag.Bool("tls12", false, "leave TLS 1.3 out")
	flag.Parse()

	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	now := time.Now()
	template := &x509.Certificate{
		DNSNames:  []string{"localhost"},
		NotBefore: now.Add(-time.Hour),
		NotAfter:  now.Add(time.Hour),
	}
	certificate := must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))
	config := &tls.Config{
		Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}},
		RootCAs:      x509.NewCertPool(),
		ServerName:   "localhost",
	}
	config.RootCAs.AddCert(must(x509.ParseCertificate(certificate)))
	if *group != 0 {
		config.CurvePreferences = []tls.CurveID{tls.CurveID(*group)}
	}
	if *tls12 {
		config.MaxVersion = tls.VersionTLS12
	}

	// A stalled handshake must not hang the other end.
	time.AfterFunc(time.Minute, func() { log.Fatal("timed out") })
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	fmt.Printf("%s %x %x\n", listener.Addr(), certificate, must(x509.MarshalPKCS8PrivateKey(key)))

	role := tls.Server
	if *isClient {
		role = tls.Client
	}
	connection := role(must(listener.Accept()), config)
	defer connection.Close()
	if err := connection.Handshake(); err != nil {
		log.Fatal(err)
	}
	state := connection.ConnectionState()
	exported := must(state.ExportKeyingMaterial("interop", nil, 32))
	must(fmt.Fprintf(connection, "%d %x\n", uint16(state.CurveID), exported))
}
