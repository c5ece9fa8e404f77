calls:
  - tool: greet
    arguments: {name: Ada, tags: [255, 1.5, null]}
    expect: .content[0].text == "Hello, Ada"
    within: 2s
