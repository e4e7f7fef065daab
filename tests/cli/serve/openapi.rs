//! The description of the API is true: its examples work, and the replies fit its schemas.

use serde_json::Value;

use super::client::{Server, escaped};
use crate::support::Sandbox;

/// Stricter than JSON Schema: every field of a reply must be described.
fn fits(document: &Value, schema: &Value, value: &Value) -> bool {
    if let Some(path) = schema["$ref"].as_str() {
        return fits(document, document.pointer(&path[1..]).unwrap(), value);
    }
    if let Some(choices) = schema["anyOf"].as_array() {
        return choices.iter().any(|choice| fits(document, choice, value));
    }
    let (kind, has_good_parts) = match value {
        Value::Null => ("null", true),
        Value::Bool(_) => ("boolean", true),
        Value::Number(number) => (if number.is_f64() { "number" } else { "integer" }, true),
        Value::String(_) => ("string", true),
        Value::Array(items) => {
            ("array", items.iter().all(|it| fits(document, &schema["items"], it)))
        }
        Value::Object(fields) => {
            let mut required = schema["required"].as_array().into_iter().flatten();
            let is_described = |(name, field)| match schema["properties"].get::<&String>(name) {
                Some(property) => fits(document, property, field),
                None => schema["additionalProperties"] == true,
            };
            let is_whole = required.all(|name| fields.contains_key(name.as_str().unwrap()));
            ("object", is_whole && fields.iter().all(is_described))
        }
    };
    let kinds = &schema["type"];
    has_good_parts
        && (kinds == kind || kinds.as_array().is_some_and(|kinds| kinds.contains(&kind.into())))
        && schema["enum"].as_array().is_none_or(|allowed| allowed.contains(value))
}

fn parameter(name: &Value, value: &Value) -> String {
    let text = value.as_str().map_or_else(|| value.to_string(), From::from);
    format!("&{}={}", name.as_str().unwrap(), escaped(&text))
}

#[test]
fn every_operation_answers_as_it_is_described() {
    let server = Server::start(&Sandbox::new(), "--time-limit 600");
    let (document, mut checked) = (server.get("/api/openapi.json").json(), 0);
    for (path, methods) in document["paths"].as_object().unwrap() {
        for (method, operation) in methods.as_object().unwrap() {
            let parameters = operation["parameters"].as_array().cloned().unwrap_or_default();
            let examples = parameters.iter().filter(|it| !it["example"].is_null());
            let query: String = examples.map(|it| parameter(&it["name"], &it["example"])).collect();
            let (url, body) = (
                format!("{path}?{query}"),
                &operation["requestBody"]["content"]["application/json"],
            );
            let mut replies = vec![match &method[..] {
                "post" => server.post(path, &body["example"]),
                _ => server.get(&url),
            }];
            assert_eq!(replies[0].status, 200, "{path}: {replies:?}");
            assert!(body.is_null() || fits(&document, &body["schema"], &body["example"]));
            for described in parameters.iter().filter(|it| it["example"].is_null()) {
                let usual = vec![if described["schema"]["type"] == "boolean" {
                    true.into()
                } else {
                    1.into()
                }];
                for value in described["schema"]["enum"].as_array().unwrap_or(&usual) {
                    replies
                        .push(server.get(&(url.clone() + &parameter(&described["name"], value))));
                }
            }
            let content = operation["responses"]["200"]["content"].as_object().unwrap();
            for reply in replies {
                // Not every value suits the example, but each name and value must be understood.
                if reply.status != 200 {
                    assert!(!reply.fails(400, "").contains("bad parameter"), "{path}");
                    continue;
                }
                let is_sent =
                    |kind: &&String| reply.head.contains(&format!("content-type: {kind}"));
                if content.keys().find(is_sent).unwrap() == "application/json" {
                    let (schema, value) = (&content["application/json"]["schema"], reply.json());
                    assert!(
                        path.ends_with(".json") || fits(&document, schema, &value),
                        "{path}: {value}"
                    );
                    checked += 1;
                }
            }
        }
    }
    assert!(checked > 20);
}
