# The checks of the MCP conformance suite that do not pass, and why.
server:
  # These four call diagnostic tools that only the suite's reference server has.
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - server-stateless:sep-2575-missing-capability-http-400
  - server-stateless:sep-2575-http-server-no-independent-requests-on-stream
  - server-stateless:sep-2575-server-no-log-without-loglevel
  # A recommendation. The server names itself in `server/discover`, and not again in each reply.
  - server-stateless:sep-2575-server-identifies-in-result-meta
  # Transom has no prompts.
  - caching:sep-2549-prompts-list-caching-hints
