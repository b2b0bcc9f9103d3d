use serde::{Deserialize, Serialize};

use super::lenient;

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct UsageConfig {
    #[serde(deserialize_with = "lenient::scalar")]
    pub enabled: Option<bool>,
    /// The program that reports quotas, and its first arguments. Empty for none.
    #[serde(deserialize_with = "lenient::words")]
    pub command: Vec<String>,
    #[serde(deserialize_with = "lenient::scalar")]
    pub quota_refresh: Option<f64>,
    #[serde(deserialize_with = "lenient::scalar")]
    pub report_refresh: Option<f64>,
    #[serde(deserialize_with = "lenient::scalar")]
    pub alert_threshold: Option<f64>,
}
