//! Arguments whose meaning depends on one another, checked while the line is parsed.

use clap::{ArgMatches, Args, Command, FromArgMatches, error::ErrorKind};

/// What is made of arguments that clap has only collected.
pub trait Refine: Sized {
    type Written: Args;

    fn refine(written: Self::Written) -> Result<Self, String>;
}

/// Lets a `T` stand where clap expects arguments.
#[derive(Clone, Debug)]
pub struct Refined<T>(pub(crate) T);

impl<T: Refine> Args for Refined<T> {
    fn augment_args(command: Command) -> Command {
        T::Written::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        T::Written::augment_args_for_update(command)
    }
}

impl<T: Refine> FromArgMatches for Refined<T> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let invalid = |cause| clap::Error::raw(ErrorKind::ValueValidation, cause);
        T::refine(T::Written::from_arg_matches(matches)?).map(Self).map_err(invalid)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|refined| *self = refined)
    }
}
