//! `transom token`.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    time::Duration,
};

use clap::{ArgGroup, Args};
use serde_json::json;
use transom_core::Grant;
use transom_policy::jwt::{Algorithm, mint};
use transom_script::Output;

use crate::{choice::Choice, console::Error};

/// Far more than any key, and an end to a file such as `/dev/urandom`.
const MAX_KEY_BYTES: usize = 64 << 10;

#[derive(Debug, Args)]
#[command(group = ArgGroup::new("key").required(true), after_help = "\
Examples:
  transom token --app notes --secret-file secret --grant operator
  transom token --app notes --key-file private.pem --algorithm EdDSA --expires-in 7d")]
pub(crate) struct Token {
    /// Sign with HS256, and this file's bytes as the secret
    #[arg(long, group = "key", value_name = "FILE")]
    secret_file: Option<PathBuf>,
    /// Sign with this private key, in PKCS #8 PEM
    #[arg(long, group = "key", value_name = "FILE", requires = "algorithm")]
    key_file: Option<PathBuf>,
    #[expect(clippy::doc_markdown, reason = "this is help text")]
    /// EdDSA, ES256 or RS256, for --key-file
    #[arg(long, conflicts_with = "secret_file")]
    algorithm: Option<Algorithm>,
    /// The capabilities and presets that it gives
    #[arg(long, value_name = "LIST", default_value = "reader", alias = "scope")]
    grant: Grant,
    /// How long it lasts, such as 90s, 15m or 7d
    #[arg(long, value_name = "TIME", default_value = "1h")]
    #[arg(value_parser = humantime::parse_duration)]
    expires_in: Duration,
}

impl Token {
    pub(crate) fn mint(self, choice: &Choice) -> Result<Output, Error> {
        let usage = |cause: &str| Error::Usage(cause.to_owned());
        let audience =
            choice.app.as_ref().ok_or_else(|| usage("name the token's app with --app"))?;
        if self.grant == Grant::NOTHING || self.expires_in.as_secs() == 0 {
            return Err(usage("no app would admit this token; give a grant and at least a second"));
        }
        let path = self.secret_file.or(self.key_file).unwrap_or_default();
        let unusable =
            |cause| Error::failed(format!("cannot sign with {}: {cause}", path.display()));
        let key = read(&path).map_err(|cause| unusable(cause.to_string()))?;
        let algorithm = self.algorithm.unwrap_or(Algorithm::Hs256);
        let token = mint(algorithm, &key, audience.as_str(), self.grant, self.expires_in)
            .map_err(|cause| unusable(cause.to_string()))?;
        Ok(Output::new(&json!({ "token": token }), &token)?)
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut key = Vec::new();
    File::open(path)?.take(MAX_KEY_BYTES as u64 + 1).read_to_end(&mut key)?;
    if key.len() > MAX_KEY_BYTES {
        return Err(io::Error::other(format!("a key is at most {MAX_KEY_BYTES} bytes")));
    }
    Ok(key)
}
