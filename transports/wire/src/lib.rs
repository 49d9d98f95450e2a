//! Transom's line protocol on sockets and pipes, its discovery files and its client.
