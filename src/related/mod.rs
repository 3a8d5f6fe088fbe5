//! Other KEMs on the same core, each behind a feature of its own name.
