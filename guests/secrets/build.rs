fn main() {
    rule_files::compile(&rule_files::files_in("rules"));
}
