# What editors see. Taplo and Tombi must find the schema by themselves, offline, in a clone of a project.
use_tombi
use_linters
use_tenter

checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset XDG_CONFIG_HOME XDG_STATE_HOME XDG_CACHE_HOME
export HOME=$scratch/home

lint_taplo() { RUST_LOG=error taplo lint --no-auto-config .tenter/config.toml; }
lint_tombi() { "$tools/tombi/bin/tombi" lint --offline --quiet --error-on-warnings .tenter/config.toml; }

# clone_of NAME [OPTION...]: runs `tenter init` in a new project, and enters a teammate's clone of it.
clone_of() {
    git init --quiet "$scratch/$1"
    cd "$scratch/$1"
    "$TENTER" init "${@:2}" >/dev/null
    git add .
    git -c user.name=ci -c user.email=ci@example.com commit --quiet --message init
    git clone --quiet . "$scratch/Zoé's clone of $1"
    cd "$scratch/Zoé's clone of $1"
}

# Each example's configuration is a preset too.
for config in "$checkout"/examples/*/.tenter/config.toml "$checkout"/host/presets/*.toml; do
    preset=$(basename "${config%/.tenter/*}" .toml)
    clone_of "$preset" --preset "$preset"
    lint_taplo
    lint_tombi
    echo "valid: $preset"
done

clone_of starter
lint_taplo
lint_tombi
starter=$(<.tenter/config.toml)
for mistake in 'max-block = 1' 'guests.careful.on-eror = "ask"' 'guests.careful.grant.raed = []' \
    'guests.careful.mode = "watch"' 'guests.careful.when.events = ["pretool"]' 'guests.careful.enabled = "no"' \
    'actions.a.run = 1'; do
    printf '%s\n' "$starter" "$mistake" >.tenter/config.toml
    for linter in lint_taplo lint_tombi; do
        if said=$("$linter" 2>&1) || [[ $said != *config.toml:$(wc -l <.tenter/config.toml):* ]]; then
            echo "error: $linter did not point to $mistake: $said" && exit 1
        fi
    done
    echo "flagged: $mistake"
done
