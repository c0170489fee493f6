//! Finds the changes to a schema that would keep an older SDK from working with a newer runtime, or the reverse.

use crate::model::{Def, Protocol, Struct};

/// One line for each way in which `new` does more than add to `old`.
pub fn breaks(old: &Protocol, new: &Protocol) -> Vec<String> {
    let mut found = Vec::new();
    let mut need = |holds: bool, complaint: String| found.extend((!holds).then_some(complaint));
    for was in &old.structs {
        match new.structure(&was.name) {
            Some(now) if now.tag == was.tag => fields(was, now, &mut need),
            _ => need(false, format!("the type {} is gone, or has another tag", was.name)),
        }
    }
    for was in &old.enums {
        let holds = matches!(new.def(&was.name), Some(Def::Enum(now)) if extends(&was.values, &now.values, was.open));
        need(holds, format!("the enum {} lost a value, or gained one though it is closed", was.name));
    }
    for was in &old.unions {
        let open = was.unknown.is_some();
        let holds = matches!(new.def(&was.name), Some(Def::Union(now)) if extends(&was.members, &now.members, open));
        need(holds, format!("the union {} lost a member, or gained one though it is closed", was.name));
    }
    for was in &old.aliases {
        let holds = matches!(new.def(&was.name), Some(Def::Alias(now)) if now.ty == was.ty);
        need(holds, format!("the type {} is gone or changed", was.name));
    }
    for was in &old.methods {
        let signature = (&was.name, was.direction, &was.params, &was.result);
        let holds = new.methods.iter().any(|now| (&now.name, now.direction, &now.params, &now.result) == signature);
        need(holds, format!("the method {} is gone or changed", was.name));
    }
    for was in &old.errors {
        let holds = new.errors.iter().any(|now| now.name == was.name && now.code == was.code);
        need(holds, format!("the error {} is gone, or has another code", was.name));
    }
    found
}

fn fields(was: &Struct, now: &Struct, need: &mut impl FnMut(bool, String)) {
    for field in &was.fields {
        let holds = now.fields.iter().any(|f| f.name == field.name && f.ty == field.ty && f.required == field.required);
        need(holds, format!("the field {}.{} is gone or changed", was.name, field.name));
    }
    for field in now.fields.iter().filter(|field| field.required) {
        let holds = was.fields.iter().any(|f| f.name == field.name);
        need(holds, format!("the new field {}.{} is required", was.name, field.name));
    }
}

fn extends<T: PartialEq>(was: &[T], now: &[T], open: bool) -> bool {
    was.iter().all(|item| now.contains(item)) && (open || now.len() == was.len())
}
