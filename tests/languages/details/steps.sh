# What `test`, `inspect` and `schema` make of a guest's details. Sourced in a project that has this guest built.

# holds EXPRESSION: it is true in Python of the JSON on standard input, which is `it`.
holds() {
    python3 -c 'import json, sys
it = json.load(sys.stdin)
assert eval(sys.argv[1]), it' "$1"
}

"$TENTER" test details
"$TENTER" inspect details >inspected
has inspected "version  1.0" "schema   declared;"
if grep -E $'\e|^(needs|flaws|code) ' inspected; then exit 1; fi
"$TENTER" inspect details --json | holds 'it["details"]["time-ms"] is None and it["details"]["settings-schema"]["$id"]'

# A guest that rejects its settings still has its schema, and that schema's references lead to the right place.
mkdir -p .tenter
echo 'guests.own = { source = "../details/details.wasm", settings.time = "wrong" }' >.tenter/config.toml
"$TENTER" schema | holds 'it["properties"]["guests"]["properties"]["own"]["properties"]["settings"] == {
    "definitions": {"n": {"type": "number"}},
    "properties": {"time": {"$ref": "#/properties/guests/properties/own/properties/settings/definitions/n"}},
}'
echo 'guests.own = { source = "../details/details.wasm", settings.schema = "[" }' >.tenter/config.toml
says 0 "the settings of own are left out: its schema is no JSON object" "$TENTER" schema
"$TENTER" schema | cmp - "$checkout/schema/config.schema.json"
rm -r .tenter
