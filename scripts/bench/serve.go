package main

import (
	"bufio"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"time"
)

// serve is the farm's own side: it prints the origins on one line, and then the
// counts of requests and connections for each line that it reads.
func serve(specJSON string) error {
	var spec farmSpec
	if err := json.Unmarshal([]byte(specJSON), &spec); err != nil {
		return err
	}
	log.SetOutput(io.Discard) // net/http would log every stream that a client drops
	handler := http.Handler(mockServer(spec))
	if spec.Upstream != "" {
		upstream, err := url.Parse(spec.Upstream)
		if err != nil {
			return err
		}
		handler = httputil.NewSingleHostReverseProxy(&url.URL{Scheme: upstream.Scheme, Host: upstream.Host})
	}
	var requests, connections atomic.Int64
	origins, err := listen(spec, &connections, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		handler.ServeHTTP(w, r)
	})
	if err != nil {
		return err
	}
	fmt.Println(strings.Join(origins, " "))
	for asked := bufio.NewScanner(os.Stdin); asked.Scan(); {
		fmt.Println(requests.Swap(0), connections.Swap(0))
	}
	return nil
}

func listen(spec farmSpec, connections *atomic.Int64, handler http.HandlerFunc) (origins []string, err error) {
	var config *tls.Config
	if spec.CAFile != "" {
		if config, err = selfSigned(spec.CAFile); err != nil {
			return nil, err
		}
	}
	for range spec.Ports {
		server := httptest.NewUnstartedServer(spec.disturb(handler))
		server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
			if state == http.StateNew {
				connections.Add(1)
			}
		}
		if config == nil {
			server.Start()
		} else {
			server.TLS, server.EnableHTTP2 = config, true
			server.StartTLS()
		}
		origins = append(origins, server.URL)
	}
	return origins, nil
}

// selfSigned uses P-256, since signing with httptest's RSA key would take the cores that are being measured.
func selfSigned(caFile string) (*tls.Config, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(0, 3, 0),
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, IsCA: true, BasicConstraintsValid: true,
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	config := &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: key}}, NextProtos: []string{"h2", "http/1.1"}}
	return config, os.WriteFile(caFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), 0o644)
}
