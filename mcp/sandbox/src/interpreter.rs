//! boa, with no way out but a [`Port`].

use std::rc::Rc;

use boa_engine::context::HostHooks;
use boa_engine::module::IdleModuleLoader;
use boa_engine::realm::Realm;
use boa_engine::{Context, JsArgs, JsNativeError, JsResult, JsString, JsValue, NativeFunction, Source};

use crate::json;

const MAX_CALL_DEPTH: usize = 2048;
/// Values on the interpreter's own stack. `Math.max(...list)` puts the whole list there.
const MAX_STACK_VALUES: usize = 1 << 20;

/// The line to the server. Each line from it is JSON.
pub trait Port: 'static {
    fn send(&self, line: &str);

    /// Blocks until the server speaks.
    fn receive(&self) -> String;
}

struct Hooks;

impl HostHooks for Hooks {
    /// Asked by `eval` and by the constructor of every kind of function, however the script got hold of them.
    fn ensure_can_compile_strings(
        &self,
        _realm: Realm,
        _parameters: &[JsString],
        _body: &JsString,
        _direct: bool,
        _context: &mut Context,
    ) -> JsResult<()> {
        Err(JsNativeError::eval().with_message("eval and Function are not available in Code Mode").into())
    }

    /// The same on every machine.
    fn local_timezone_offset_seconds(&self, _unix_time_seconds: i64) -> i32 {
        0
    }
}

/// The server's first line is a script whose value is a function, which is called with [`exchange`] and [`evaluate`].
/// The server kills a sandbox that has given its answer, so this returns only to say why there is none.
pub fn run(port: impl Port) -> String {
    match interpret(Box::new(port)) {
        Ok(()) => "the snippet waits for a promise that never settles".to_owned(),
        Err(error) => error.to_string().lines().next().unwrap_or_default().to_owned(),
    }
}

fn interpret(port: Box<dyn Port>) -> JsResult<()> {
    // The default loader reads files.
    let builder = Context::builder().host_hooks(Rc::new(Hooks)).module_loader(Rc::new(IdleModuleLoader));
    let context = Box::leak(Box::new(builder.build()?));
    context.runtime_limits_mut().set_recursion_limit(MAX_CALL_DEPTH);
    context.runtime_limits_mut().set_stack_size_limit(MAX_STACK_VALUES);
    let script = json::parse(&port.receive(), context)?;
    context.insert_data(port);

    let main = evaluate(&JsValue::undefined(), &[script], context)?;
    let main = main.as_callable().ok_or_else(|| JsNativeError::typ().with_message("the script is no function"))?;
    let arguments = [exchange, evaluate]
        .map(|function| NativeFunction::from_fn_ptr(function).to_js_function(context.realm()).into());
    main.call(&JsValue::undefined(), &arguments, context)?;
    context.run_jobs()
}

/// Sends a line, and gives the reply as a value.
fn exchange(_this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let line = text_of(arguments, context)?;
    let port = context.get_data::<Box<dyn Port>>().expect("the port is stored before any script runs");
    port.send(&line);
    json::parse(&port.receive(), context)
}

/// Runs a script, and gives its value.
fn evaluate(_this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let source = text_of(arguments, context)?;
    context.eval(Source::from_bytes(&source))
}

fn text_of(arguments: &[JsValue], context: &mut Context) -> JsResult<String> {
    Ok(arguments.get_or_undefined(0).to_string(context)?.to_std_string_lossy())
}
