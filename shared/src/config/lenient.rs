//! Shapes that people write and plain serde refuses.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{DeserializeOwned, Error, SeqAccess, Visitor, value::SeqAccessDeserializer},
};
use serde_json::Value;

/// A key with nothing after it, as when every line under it is commented out.
pub fn or_default<'de, T: Deserialize<'de> + Default, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

/// A single value where a list is allowed.
pub fn one_or_many<'de, T: Deserialize<'de>, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a value or a list of values")]
    enum Values<T> {
        Many(Vec<T>),
        One(Option<T>),
    }
    Ok(match Values::deserialize(deserializer)? {
        Values::Many(values) => values,
        Values::One(value) => value.into_iter().collect(),
    })
}

/// A number or a boolean, in quotes or not. 0 and 1 serve as booleans, and `7.0` as a whole number.
pub fn scalar<'de, T: DeserializeOwned, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    let value = match Value::deserialize(deserializer)? {
        Value::String(text) => serde_saphyr::from_str(&text).unwrap_or(Value::String(text)),
        value => value,
    };
    let whole = value.as_f64().filter(|number| number.fract() == 0.0).map(|number| number as i64);
    let switch = whole.filter(|number| (0..=1).contains(number)).map(|number| number == 1);
    let mut readings = whole.map(Value::from).into_iter().chain(switch.map(Value::from));
    T::deserialize(value)
        .or_else(|error| readings.find_map(|reading| T::deserialize(reading).ok()).ok_or(D::Error::custom(error)))
}

/// A list of arguments, or one string that is split as a shell would split it.
pub fn words<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    struct Words;
    impl<'de> Visitor<'de> for Words {
        type Value = Vec<String>;

        fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            formatter.write_str("a command, as one string or a list of arguments")
        }

        fn visit_unit<E>(self) -> Result<Self::Value, E> {
            Ok(Vec::new())
        }

        fn visit_str<E: Error>(self, line: &str) -> Result<Self::Value, E> {
            shlex::split(line).ok_or(E::custom("a quote is not closed"))
        }

        // Read as strings, an argument such as `007` or `no` keeps its spelling.
        fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
            Vec::deserialize(SeqAccessDeserializer::new(items))
        }
    }
    deserializer.deserialize_any(Words)
}
