sources '*.rs' | xargs -0 rustfmt --check --edition 2024
