suppressions:
  - rule: mcp.tool.*
    server: broken
    reason: Being rewritten
    expires: "2030-01-31"
  - fingerprint: sha256:c5ca8532bf30b7c67a0a4e48391286fb2655f1be559d610d72ce4973724c0df2
    reason: No call is planned
    expires: "2030-01-31"
