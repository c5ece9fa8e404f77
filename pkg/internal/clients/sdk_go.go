package clients

import "mcplumb/pkg/record"

const Go record.ClientName = "sdk-go"

func goSDK() Client {
	return Client{Name: Go, Title: "Go SDK", Kind: SDK}
}
