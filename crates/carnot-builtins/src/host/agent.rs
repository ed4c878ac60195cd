//! `$262.agent`: scripts on other threads, each in an engine of its own, that share memory.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use carnot_bytecode::{Source, Text};

use super::output::{Stream, print_line};
use super::{expose_test262, inspect};
use crate::prelude::*;

const STACK_SIZE: usize = 8 << 20;

/// The memory, and a number or BigInt that goes with it.
type Broadcast = (Arc<SharedMemory>, Result<i32, i64>);

/// One engine's ties to the others.
#[derive(Default)]
struct Agent {
    reports: Arc<Mutex<VecDeque<Text>>>,
    children: Vec<SyncSender<Broadcast>>,
    parent: Option<Receiver<Broadcast>>,
}

pub(super) fn create(vm: &mut Vm) -> Value {
    static METHODS: &[Builtin] = &[
        method("broadcast", 2, broadcast),
        method("getReport", 0, get_report),
        method("leaving", 0, leave),
        method("monotonicNow", 0, monotonic_now),
        method("receiveBroadcast", 1, receive_broadcast),
        method("report", 1, report),
        method("sleep", 1, sleep),
        method("start", 1, start),
    ];
    let agent = vm.new_object();
    vm.install_builtins(agent, METHODS);
    agent.into()
}

fn start(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let source = Source::new("<agent>".to_owned(), args.get(0).to_string(vm)?.units(vm).to_wtf8());
    // Without a buffer, a broadcast lasts until the agent has taken it.
    let (sender, receiver) = sync_channel(0);
    let agent =
        Agent { reports: vm.extension::<Agent>().reports.clone(), children: Vec::new(), parent: Some(receiver) };
    let started = Vm::new(&crate::LIBRARY, vm.options.clone()).and_then(|mut child| {
        *child.extension() = agent;
        std::thread::Builder::new()
            .stack_size(STACK_SIZE)
            .spawn(move || child.enter(STACK_SIZE / 2, |vm| run(vm, &source).is_ok()))
    });
    started.map_err(|error| vm.raise(message::HOST_FAILED, error.to_string()))?;
    vm.extension::<Agent>().children.push(sender);
    Ok(Value::UNDEFINED)
}

fn run(vm: &mut Vm, source: &Arc<Source>) -> JsResult<()> {
    expose_test262(vm);
    vm.run_script(source).and_then(|_| crate::run_until_idle(vm)).or_else(|throw| {
        let report = vm.catch(throw).and_then(|error| inspect(vm, error, Default::default(), None))?;
        print_line(vm, Stream::Error, &report)
    })
}

fn broadcast(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let memory = args.get(0).downcast::<ArrayBuffer>().and_then(|buffer| buffer.shared_memory());
    let memory = Arc::clone(&*memory.ok_or_else(|| vm.raise(message::INVALID_ARGUMENT, args.get(0)))?);
    let id = match args.get(1).downcast::<BigInt>() {
        Some(id) => Err(id.low_bits() as i64),
        None => Ok(args.get(1).to_int32(vm)?),
    };
    vm.extension::<Agent>().children.retain(|child| child.send((memory.clone(), id)).is_ok());
    Ok(Value::UNDEFINED)
}

fn receive_broadcast(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let Some((memory, id)) = vm.extension::<Agent>().parent.as_ref().and_then(|parent| parent.recv().ok()) else {
        return Ok(Value::UNDEFINED);
    };
    let prototype = vm.intrinsic(Intrinsic::SharedArrayBufferPrototype);
    let buffer = ArrayBuffer::new_shared(vm, prototype, memory).into();
    let id = id.map_or_else(|id| BigInt::from_i128(vm, id.into()).into(), Value::int);
    vm.call(args.get(0), Value::UNDEFINED, &[buffer, id])
}

/// The agent takes no more broadcasts.
fn leave(vm: &mut Vm, _: Value, _: Args) -> JsResult<Value> {
    vm.extension::<Agent>().parent = None;
    Ok(Value::UNDEFINED)
}

fn report(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    let text = args.get(0).to_string(vm)?.units(vm).to_text();
    vm.extension::<Agent>().reports.lock().unwrap_or_else(PoisonError::into_inner).push_back(text);
    Ok(Value::UNDEFINED)
}

fn get_report(vm: &mut Vm, _: Value, _: Args) -> JsResult<Value> {
    let text = vm.extension::<Agent>().reports.lock().unwrap_or_else(PoisonError::into_inner).pop_front();
    Ok(text.map_or(Value::NULL, |text| vm.string_from((&text).into()).into()))
}

fn sleep(vm: &mut Vm, _: Value, args: Args) -> JsResult<Value> {
    std::thread::sleep(Duration::from_millis(args.get(0).to_length(vm)?));
    Ok(Value::UNDEFINED)
}

fn monotonic_now(_: &mut Vm, _: Value, _: Args) -> JsResult<Value> {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    Ok((START.elapsed().as_secs_f64() * 1000.0).into())
}
