//! Transom's debugger verbs and .ui scripts, over any client.
