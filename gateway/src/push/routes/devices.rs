//! `/v2/push/devices`: each device's events, snoozes and quiet hours, whatever its transport.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::atomic::Ordering,
};

use axum::{
    Json,
    extract::{Path, State},
    http::StatusCode,
};
use serde::{Deserialize, Deserializer, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;
use vmux_proto::Scope;
use vmux_shared::clock;

use super::{MAX_NAME, edit};
use crate::{
    app::App,
    auth::Caller,
    error::ApiError,
    extract::Body,
    push::{
        notice::Event,
        preferences::QuietHours,
        store::Device,
        transport::{Address, Delivery},
    },
    routes::Routes,
};

const MAX_SNOOZED_PANES: usize = 500;

pub fn routes() -> Routes {
    Routes::new()
        .add(Scope::Read, routes!(list_push_devices))
        .add(Scope::Read, routes!(patch_push_device))
        .add(Scope::Read, routes!(delete_push_device))
}

/// Times are epoch milliseconds.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PushDevice {
    id: String,
    name: String,
    transport: PushTransport,
    events: BTreeSet<Event>,
    #[schema(required)]
    snoozed_until: Option<i64>,
    /// When each pane's snooze ends, by pane id.
    snoozed_panes: BTreeMap<String, i64>,
    #[schema(required)]
    quiet_hours: Option<QuietHours>,
    created: i64,
    #[schema(required)]
    last_delivery: Option<Delivery>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum PushTransport {
    WebPush,
    Apns,
    Ntfy,
    Webhook,
}

impl PushDevice {
    pub fn of(device: &Device, app: &App) -> Self {
        let mut preferences = device.preferences.clone();
        preferences.forget_ended_snoozes(clock::now());
        Self {
            id: device.id.clone(),
            name: device.name.clone(),
            transport: match device.address {
                Address::WebPush { .. } => PushTransport::WebPush,
                Address::Apns { .. } => PushTransport::Apns,
                Address::Ntfy => PushTransport::Ntfy,
                Address::Webhook => PushTransport::Webhook,
            },
            events: preferences.events(&app.instance.config.push, app.push.urgent_errors.load(Ordering::Relaxed)),
            snoozed_until: preferences.snoozed_until,
            snoozed_panes: preferences.snoozed_panes,
            quiet_hours: preferences.quiet_hours,
            created: device.created,
            last_delivery: device.last_delivery.clone(),
        }
    }
}

/// An absent field stays as it is. Times are epoch milliseconds.
#[derive(Default, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PushChoices {
    pub name: Option<String>,
    pub events: Option<BTreeSet<Event>>,
    /// Null ends the snooze.
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<i64>)]
    pub snoozed_until: Option<Option<i64>>,
    /// Merged by pane id; null ends that pane's snooze.
    pub snoozed_panes: Option<BTreeMap<String, Option<i64>>>,
    /// Null removes them.
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<QuietHours>)]
    pub quiet_hours: Option<Option<QuietHours>>,
}

/// Tells a null from an absent field.
fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

impl PushChoices {
    pub fn apply(self, device: &mut Device) -> Result<(), ApiError> {
        let (preferences, now) = (&mut device.preferences, clock::now());
        device.name = self.name.unwrap_or_else(|| device.name.clone());
        preferences.events = self.events.or(preferences.events.take());
        preferences.snoozed_until = self.snoozed_until.unwrap_or(preferences.snoozed_until);
        preferences.quiet_hours = self.quiet_hours.unwrap_or(preferences.quiet_hours.take());
        let panes = self.snoozed_panes.into_iter().flatten();
        preferences.snoozed_panes.extend(panes.map(|(pane, until)| (pane, until.unwrap_or(0))));
        preferences.forget_ended_snoozes(now);

        let panes = &preferences.snoozed_panes;
        let problem = if device.name.chars().count() > MAX_NAME {
            format!("a name has at most {MAX_NAME} characters")
        } else if panes.len() > MAX_SNOOZED_PANES || panes.keys().any(|pane| pane.len() > vmux_proto::MAX_PANE_ID_CHARS)
        {
            format!("snoozedPanes holds at most {MAX_SNOOZED_PANES} pane ids")
        } else if let Some(Err(error)) = preferences.quiet_hours.as_ref().map(|hours| hours.end_after(now)) {
            format!("quietHours: {error}")
        } else {
            return Ok(());
        };
        Err(ApiError::bad_request(problem))
    }
}

#[derive(Serialize, ToSchema)]
struct PushDevices {
    items: Vec<PushDevice>,
}

/// The caller's devices; with `admin`, everyone's.
#[utoipa::path(get, path = "/v2/push/devices", responses((status = 200, body = PushDevices)))]
async fn list_push_devices(State(app): State<App>, caller: Caller) -> Json<PushDevices> {
    let store = app.push.store.lock().await;
    let managed = store.devices.iter().filter(|device| device.is_managed_by(&caller.grant));
    Json(PushDevices { items: managed.map(|device| PushDevice::of(device, &app)).collect() })
}

/// Change what a device is told, and when.
#[utoipa::path(patch, path = "/v2/push/devices/{id}", params(("id" = String, Path)), request_body = PushChoices, responses((status = 200, body = PushDevice)))]
async fn patch_push_device(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<String>,
    Body(choices): Body<PushChoices>,
) -> Result<Json<PushDevice>, ApiError> {
    edit(&app, |devices| {
        let index = find(devices, &id, &caller)?;
        choices.apply(&mut devices[index])?;
        Ok(Json(PushDevice::of(&devices[index], &app)))
    })
    .await
}

/// Remove a device. One that the config names cannot be removed.
#[utoipa::path(delete, path = "/v2/push/devices/{id}", params(("id" = String, Path)), responses((status = 204)))]
async fn delete_push_device(
    State(app): State<App>,
    caller: Caller,
    Path(id): Path<String>,
) -> Result<StatusCode, ApiError> {
    edit(&app, |devices| match devices.remove(find(devices, &id, &caller)?).holder {
        Some(_) => Ok(StatusCode::NO_CONTENT),
        None => Err(ApiError::new(StatusCode::CONFLICT, "this device comes from the config; remove it there")),
    })
    .await
}

fn find(devices: &[Device], id: &str, caller: &Caller) -> Result<usize, ApiError> {
    devices.iter().position(|device| device.id == id && device.is_managed_by(&caller.grant)).ok_or_else(unknown_device)
}

pub fn unknown_device() -> ApiError {
    ApiError::not_found("no such push device")
}
