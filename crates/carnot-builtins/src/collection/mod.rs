//! The keyed collections, and what `Map` and `Set` share.

pub(crate) mod group_by;
pub(crate) mod iterator;
pub(crate) mod map;
pub(crate) mod set;
pub(crate) mod weak;

use crate::prelude::*;

type Collection = Gc<KeyedCollection>;

/// Calls the `set` or `add` method of a new collection for each item of the constructor's argument.
fn fill(vm: &mut Vm, collection: Object, iterable: Value, takes_entries: bool) -> JsResult<Value> {
    if iterable.is_nullish() {
        return Ok(collection.into());
    }
    let adder = collection.get(vm, if takes_entries { "set" } else { "add" })?.require_callable(vm)?;
    let leaf = adder.as_native().and_then(|native| native.leaf);
    let is_original = matches!(leaf, Some(Leaf::CollectionInsert(kind)) if kind == collection.kind());
    let direct = collection.downcast::<KeyedCollection>().filter(|_| is_original);
    let add = |vm: &mut Vm, key, value| match direct {
        Some(direct) => direct.insert(vm, key, value),
        None => vm.call(adder, collection, &[key, value][..1 + usize::from(takes_entries)]).map(drop),
    };
    if takes_entries {
        crate::object::for_each_entry(vm, iterable, add)?;
    } else {
        Iteration::open(vm, iterable)?.for_each(vm, |vm, value| add(vm, value, value))?;
    }
    Ok(collection.into())
}

/// The methods that differ between the two only in the kind that they accept.
struct Methods<const IS_MAP: bool>;

impl<const IS_MAP: bool> Methods<IS_MAP> {
    const KIND: Kind = if IS_MAP { Kind::Map } else { Kind::Set };

    fn construct(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
        let prototype = if IS_MAP { Intrinsic::MapPrototype } else { Intrinsic::SetPrototype };
        let prototype = constructed_prototype(vm, args, prototype)?;
        let collection = KeyedCollection::new(vm, Self::KIND, prototype);
        fill(vm, collection.object(), args.get(0), IS_MAP)
    }

    #[inline]
    fn this(vm: &mut Vm, this: Value, args: Args) -> JsResult<Collection> {
        let collection = this.downcast::<KeyedCollection>().filter(|collection| collection.kind() == Self::KIND);
        collection.ok_or_else(|| incompatible_receiver(vm, this, args, if IS_MAP { "Map" } else { "Set" }))
    }

    fn has(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
        Ok(Self::this(vm, this, args)?.lookup(vm, args.get(0)).is_some().into())
    }

    fn insert(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
        Self::this(vm, this, args)?.insert(vm, args.get(0), args.get(1)).map(|()| this)
    }

    fn delete(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
        Ok(Self::this(vm, this, args)?.remove(vm, args.get(0)).into())
    }

    fn clear(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
        Self::this(vm, this, args)?.clear(vm);
        Ok(Value::UNDEFINED)
    }

    fn size(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
        Ok(Self::this(vm, this, args)?.size().into())
    }

    fn for_each(vm: &mut Vm, this: Value, args: Args) -> JsResult<Value> {
        let (collection, callback) = (Self::this(vm, this, args)?, args.get(0).require_callable(vm)?);
        for (key, value) in collection.cursor() {
            vm.call(callback, args.get(1), &[value, key, this])?;
        }
        Ok(Value::UNDEFINED)
    }

    fn iterate(vm: &mut Vm, this: Value, args: Args, kind: IterationKind) -> JsResult<Value> {
        let collection = Self::this(vm, this, args)?;
        Ok(iterator::create(vm, collection, kind))
    }
}
