//! Transom's methods as MCP tools.
