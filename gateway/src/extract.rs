//! Bodies and query strings, refused in protocol 1's way when they do not fit their type.

use std::time::Duration;

use axum::{
    body::{HttpBody, to_bytes},
    extract::{FromRequest, FromRequestParts, Request},
    http::{StatusCode, header, request::Parts},
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use serde_path_to_error::Segment;
use utoipa::PartialSchema;

use crate::{auth::Caller, error::ApiError};

const MAX_BODY_BYTES: usize = 1 << 20;
/// Anyone can hold open as many of these as there are connections.
const MAX_PUBLIC_BODY_BYTES: usize = 4 << 10;
/// More than any body has numbers and switches. Each conversion reads the body again.
const MAX_CONVERSIONS: usize = 16;
/// A 422 repeats the input that it refuses, up to this size.
const MAX_ECHOED_BYTES: usize = 1024;
const BODY_TIME: Duration = Duration::from_secs(15);

/// A JSON object.
pub struct Body<T>(pub T);

/// A query string.
pub struct Params<T>(pub T);

impl<S: Sync, T: DeserializeOwned + PartialSchema> FromRequest<S> for Body<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, _: &S) -> Result<Self, ApiError> {
        let is_protocol_1 = request.uri().path().starts_with("/api/");
        let bytes = body_bytes(request).await?;
        if bytes.is_empty() {
            return Err(invalid("missing", &["body"], "Field required"));
        }
        let mut input: Value = serde_json::from_slice(&bytes)
            .map_err(|error| invalid("json_invalid", &["body"], &format!("Invalid JSON: {error}")))?;
        if !input.is_object() {
            return Err(refuse(vec![problem("dict_type", vec!["body".into()], "Input should be an object", &input)]));
        }
        let mut parsed = serde_path_to_error::deserialize(&input);
        for _ in 0..MAX_CONVERSIONS {
            match &parsed {
                Err(error) if is_protocol_1 && convert(&mut input, error).is_some() => {
                    parsed = serde_path_to_error::deserialize(&input);
                }
                _ => break,
            }
        }
        parsed.map(Self).map_err(|error| {
            // serde stops at the first problem, and clients expect every missing field.
            let mut problems = vec![misfit("body", &error, &input)];
            for name in json!(T::schema())["required"].as_array().into_iter().flatten().filter_map(Value::as_str) {
                let missing = problem("missing", vec!["body".into(), name.into()], "Field required", &input);
                if input.get(name).is_none() && !problems.contains(&missing) {
                    problems.push(missing);
                }
            }
            refuse(problems)
        })
    }
}

/// A JSON object whose fields are all optional, so that no body at all stands for `{}`.
pub struct OptionalBody<T>(pub T);

impl<S: Sync, T: Default + DeserializeOwned + PartialSchema> FromRequest<S> for OptionalBody<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, state: &S) -> Result<Self, ApiError> {
        match request.body().is_end_stream() {
            true => Ok(Self(T::default())),
            false => Body::from_request(request, state).await.map(|Body(body)| Self(body)),
        }
    }
}

impl<S: Sync, T: DeserializeOwned> FromRequestParts<S> for Params<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, ApiError> {
        let pairs = url::form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes());
        let input = || pairs.filter(|(key, _)| key != "token").collect::<Value>();
        let parsed = serde_path_to_error::deserialize(serde_urlencoded::Deserializer::new(pairs));
        parsed.map(Self).map_err(|error| refuse(vec![misfit("query", &error, &input())]))
    }
}

/// The whole body, within the limits of size and time.
pub async fn body_bytes(request: Request) -> Result<bytes::Bytes, ApiError> {
    let limit = if request.extensions().get::<Caller>().is_some() { MAX_BODY_BYTES } else { MAX_PUBLIC_BODY_BYTES };
    let too_large = || {
        let message = format!("the body is larger than {} KiB, or was cut short", limit >> 10);
        ApiError::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    };
    let declared =
        request.headers().get(header::CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse::<u64>().ok());
    if declared.is_some_and(|length| length > limit as u64) {
        return Err(too_large());
    }
    let read = tokio::time::timeout(BODY_TIME, to_bytes(request.into_body(), limit)).await;
    read.map_err(|_| ApiError::new(StatusCode::REQUEST_TIMEOUT, "the body took too long"))?.map_err(|_| too_large())
}

/// A 422 for one problem, such as `invalid("less_than_equal", &["query", "limit"], "…")`.
pub fn invalid(kind: &str, location: &[&str], message: &str) -> ApiError {
    refuse(vec![problem(kind, location.iter().map(|&part| part.into()).collect(), message, &Value::Null)])
}

/// A 422 unless the number is in the range.
pub fn within<N: PartialOrd + std::fmt::Display>(
    value: N,
    range: std::ops::RangeInclusive<N>,
    location: &[&str],
) -> Result<N, ApiError> {
    match () {
        () if value < *range.start() => {
            Err(invalid("greater_than_equal", location, &format!("Input should be at least {}", range.start())))
        }
        () if value > *range.end() => {
            Err(invalid("less_than_equal", location, &format!("Input should be at most {}", range.end())))
        }
        () => Ok(value),
    }
}

fn misfit<E: std::fmt::Display>(part: &str, error: &serde_path_to_error::Error<E>, whole: &Value) -> Value {
    let (mut location, mut input) = (vec![json!(part)], whole);
    for segment in error.path() {
        match segment {
            Segment::Seq { index } => (input, ()) = (&input[index], location.push(json!(index))),
            Segment::Map { key } => (input, ()) = (&input[key], location.push(json!(key))),
            _ => {}
        }
    }
    let message = error.inner().to_string();
    if let Some(name) = message.strip_prefix("missing field `").and_then(|rest| rest.split('`').next()) {
        location.push(name.into());
        return problem("missing", location, "Field required", input);
    }
    problem(kind_of(&message), location, &format!("{message:.200}"), input)
}

/// Protocol 1's name for the problem that serde describes.
fn kind_of(message: &str) -> &'static str {
    match message.rsplit_once("expected ").map_or("", |(_, expected)| expected) {
        "a string" => "string_type",
        "a boolean" => "bool_type",
        "a sequence" => "list_type",
        "u32" | "u64" | "i32" | "i64" => "int_type",
        "f64" => "float_type",
        _ => "value_error",
    }
}

/// Protocol 1 takes `"30"` and `30.0` for 30, and `1` and `"yes"` for true. Rewrites the field that did
/// not fit, if it is one of those.
fn convert(body: &mut Value, error: &serde_path_to_error::Error<serde_json::Error>) -> Option<()> {
    let field = error.path().iter().try_fold(body, |value, segment| match segment {
        Segment::Map { key } => value.get_mut(key),
        _ => None,
    })?;
    let text = field.as_str().map_or_else(|| field.to_string(), |text| text.trim().to_ascii_lowercase());
    let number = text.parse::<f64>().ok().filter(|number| number.is_finite());
    let whole = text.parse().ok().or(number.filter(|&number| number as i64 as f64 == number).map(|n| n as i64));
    let converted: Value = match (kind_of(&error.inner().to_string()), text.as_str(), whole) {
        ("int_type", _, Some(whole)) => whole.into(),
        ("float_type", ..) => number?.into(),
        ("bool_type", "true" | "t" | "yes" | "y" | "on", _) | ("bool_type", _, Some(1)) => true.into(),
        ("bool_type", "false" | "f" | "no" | "n" | "off", _) | ("bool_type", _, Some(0)) => false.into(),
        _ => return None,
    };
    (converted != *field).then(|| *field = converted)
}

fn problem(kind: &str, location: Vec<Value>, message: &str, input: &Value) -> Value {
    let input = Some(input).filter(|input| input.to_string().len() <= MAX_ECHOED_BYTES);
    json!({"type": kind, "loc": location, "msg": message, "input": input})
}

fn refuse(problems: Vec<Value>) -> ApiError {
    let parts = problems[0]["loc"].as_array().into_iter().flatten();
    let place: Vec<String> = parts.map(|part| part.as_str().map_or_else(|| part.to_string(), String::from)).collect();
    let message = format!("{}: {}", place.join("."), problems[0]["msg"].as_str().unwrap_or_default());
    ApiError { details: Some(problems.into()), ..ApiError::new(StatusCode::UNPROCESSABLE_ENTITY, message) }
}
