//! Generated code. Each role has a world of its own, and the worlds whose macros a guest calls are merged when it
//! becomes a component, so it exports only the roles that it has.

#![allow(unsafe_code, reason = "the canonical ABI is raw pointers")]

pub mod base {
    wit_bindgen::generate!({
        path: "../../wit",
        inline: "package tenter:sdk-base; world sdk-base {
            include tenter:hook/base@0.1.1;
            include tenter:hook/interested@0.1.1;
            include tenter:hook/detailed@0.1.1;
            import tenter:hook/events@0.1.1;
            import tenter:hook/view@0.1.1;
        }",
        world: "tenter:sdk-base/sdk-base",
        generate_all,
        pub_export_macro: true,
        export_macro_name: "export_about",
    });
}

pub mod guard {
    wit_bindgen::generate!({
        path: "../../wit",
        inline: "package tenter:sdk-guard; world sdk-guard { export tenter:hook/guard@0.1.1; }",
        world: "tenter:sdk-guard/sdk-guard",
        with: {
            "tenter:hook/events@0.1.1": crate::backend::bindings::base::tenter::hook::events,
            "tenter:hook/view@0.1.1": crate::backend::bindings::base::tenter::hook::view,
        },
        generate_all,
        pub_export_macro: true,
        export_macro_name: "export_guard",
    });
}

pub mod validator {
    wit_bindgen::generate!({
        path: "../../wit",
        inline: "package tenter:sdk-validator; world sdk-validator { export tenter:hook/validator@0.1.1; }",
        world: "tenter:sdk-validator/sdk-validator",
        with: {
            "tenter:hook/events@0.1.1": crate::backend::bindings::base::tenter::hook::events,
            "tenter:hook/view@0.1.1": crate::backend::bindings::base::tenter::hook::view,
        },
        generate_all,
        pub_export_macro: true,
        export_macro_name: "export_validator",
    });
}

pub mod injector {
    wit_bindgen::generate!({
        path: "../../wit",
        inline: "package tenter:sdk-injector; world sdk-injector { export tenter:hook/context-injector@0.1.1; }",
        world: "tenter:sdk-injector/sdk-injector",
        with: {
            "tenter:hook/events@0.1.1": crate::backend::bindings::base::tenter::hook::events,
            "tenter:hook/view@0.1.1": crate::backend::bindings::base::tenter::hook::view,
        },
        generate_all,
        pub_export_macro: true,
        export_macro_name: "export_injector",
    });
}

pub mod filter {
    wit_bindgen::generate!({
        path: "../../wit",
        inline: "package tenter:sdk-filter; world sdk-filter { export tenter:hook/filter@0.1.1; }",
        world: "tenter:sdk-filter/sdk-filter",
        with: {
            "tenter:hook/events@0.1.1": crate::backend::bindings::base::tenter::hook::events,
            "tenter:hook/view@0.1.1": crate::backend::bindings::base::tenter::hook::view,
        },
        generate_all,
        pub_export_macro: true,
        export_macro_name: "export_filter",
    });
}
