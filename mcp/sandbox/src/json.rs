//! JSON text straight into the interpreter's values.
//!
//! boa's `JSON.parse` compiles its input as a program, which for a large report takes most of a snippet's time and
//! memory, and its `from_json` needs a second copy of the data.

use std::fmt;

use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsNativeError, JsObject, JsResult, JsString, JsValue};
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

pub fn parse(text: &str, context: &mut Context) -> JsResult<JsValue> {
    Builder(context)
        .deserialize(&mut serde_json::Deserializer::from_str(text))
        .map_err(|cause| JsNativeError::syntax().with_message(cause.to_string()).into())
}

struct Builder<'a>(&'a mut Context);

impl<'de> DeserializeSeed<'de> for Builder<'_> {
    type Value = JsValue;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<JsValue, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Builder<'_> {
    type Value = JsValue;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<JsValue, E> {
        Ok(JsValue::null())
    }

    fn visit_bool<E>(self, value: bool) -> Result<JsValue, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<JsValue, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<JsValue, E> {
        Ok(value.into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<JsValue, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, value: &str) -> Result<JsValue, E> {
        Ok(JsString::from(value).into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut input: A) -> Result<JsValue, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = input.next_element_seed(Builder(self.0))? {
            items.push(item);
        }
        Ok(JsArray::from_iter(items, self.0).into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut input: A) -> Result<JsValue, A::Error> {
        // Unlike `with_object_proto`, this lets objects with the same keys share one shape.
        let prototype = self.0.intrinsics().constructors().object().prototype();
        let object = JsObject::new(self.0.root_shape(), prototype, OrdinaryObject).upcast();
        while let Some(key) = input.next_key::<String>()? {
            let value = input.next_value_seed(Builder(self.0))?;
            object.create_data_property(JsString::from(key), value, self.0).map_err(A::Error::custom)?;
        }
        Ok(object.into())
    }
}
