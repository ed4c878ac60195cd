//! Which table describes each intrinsic.

use carnot_vm::{Blueprint, Intrinsic};

use crate::*;

static EMPTY: Blueprint = Blueprint::object(&[]);

pub(crate) fn blueprint(intrinsic: Intrinsic) -> &'static Blueprint {
    use Intrinsic as I;
    match intrinsic {
        I::ArrayIteratorPrototype => &array::iterator::PROTOTYPE,
        I::Global => &global::GLOBAL,

        // Text, numbers, dates and binary data.
        _ => &EMPTY,
    }
}
