//! Cases to come.

use crate::timer::Cases;

pub fn add(_cases: &mut Cases) {}
