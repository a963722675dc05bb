//! Infrastructure tools and the command lines of hosted services.

use crate::call::Call;
use crate::findings::Findings;
use crate::forms::{self, Forms};
use crate::places::Places;
use crate::rules::{CLOUD_DELETE, INFRA_DESTROY, SYNC_DELETE};

const FORMS: &Forms = &[
    (
        INFRA_DESTROY,
        &[
            "terraform|tofu|terragrunt destroy",
            "terraform|tofu|terragrunt apply -destroy|--destroy",
            "terraform|tofu|terragrunt state rm !-dry-run",
            "terraform|tofu workspace delete -force",
            "terragrunt run-all|run destroy",
            "terragrunt run-all|run apply -destroy",
            "pulumi destroy|down",
            "pulumi stack rm",
            "pulumi state delete",
            "cdk|aws-cdk|cdktf|vagrant destroy",
            "serverless|sls|sst remove",
            "sam|amplify delete",
            "azd down",
        ],
    ),
    (
        CLOUD_DELETE,
        &[
            "aws s3 rb !help",
            "aws s3 rm --recursive",
            // The exceptions are routine, and lose nothing that lasts.
            "aws .. delete-*|terminate-*|purge-queue|batch-delete-*|schedule-key-deletion|deregister-image \
             !help|delete-message*|delete-tags|delete-*-tagging|delete-change-set|delete-item|delete-object \
             !terminate-session|s3",
            "gcloud storage rm -r|-R|--recursive",
            "gcloud .. delete !config|list|describe|logging",
            "gsutil rb",
            "gsutil rm -r|-R",
            "bq rm",
            "az .. delete|delete-batch|purge !config|list|show|tag",
            "azcopy remove|rm",
            "s3cmd|mc rb",
            "s3cmd|mc rm|del -r|--recursive",
            "rclone purge|delete !-n",
            "gh|glab repo|release|issue|gist|project|secret|codespace delete",
            "gh|glab api -X*|--method* +DELETE|delete|-XDELETE|--method=DELETE \
             !*/issues/*/labels*|*/reactions/*|*/assignees|*/requested_reviewers|*/actions/caches*",
            "doctl|hcloud|linode-cli|scw|vultr-cli|oci|openstack|ibmcloud .. delete|terminate|rm !context|auth|list",
            "heroku apps:destroy|apps:delete|destroy|addons:destroy|pg:reset",
            "fly|flyctl destroy",
            "fly|flyctl apps|app|volumes|volume|vol|machine|machines destroy|delete|rm",
            "vercel remove|rm",
            "vercel project|projects|domains remove|rm",
            "netlify sites:delete",
            "railway delete|down",
            "firebase firestore:delete|database:remove|hosting:disable|functions:delete|*:databases:delete",
            "wrangler delete",
            "wrangler d1|kv:namespace|queues delete",
            "wrangler r2|kv|pages bucket|namespace|project delete",
            "supabase|neon|neonctl projects|branches|databases delete",
            "pscale database|branch delete",
            "turso db destroy",
            "atlas clusters|cluster delete",
            "vault kv destroy",
            "vault kv metadata delete",
            "vault secrets disable",
            "npm|pnpm unpublish",
        ],
    ),
];

const SYNCS: &Forms = &[(
    SYNC_DELETE,
    &[
        "aws s3 sync --delete",
        "gsutil rsync -d !-n",
        "gcloud storage rsync --delete-unmatched-destination-objects",
        "azcopy sync --delete-destination",
        "s3cmd sync --delete-removed",
        "mc mirror --remove",
        "rclone sync !-n",
    ],
)];

pub fn check(call: &Call, places: &Places, found: &mut Findings) {
    forms::check(FORMS, call, found);
    if !call.is("aws gsutil gcloud s3cmd") || !syncs_to_disposable(call, places) {
        forms::check(SYNCS, call, found);
    }
}

/// From a bucket to a local temp or build folder.
fn syncs_to_disposable(call: &Call, places: &Places) -> bool {
    call.words.windows(2).any(|pair| {
        pair[0].contains("://")
            && !pair[1].contains("://")
            && !pair[1].starts_with('-')
            && places.argument_is_disposable(call, pair[1])
    })
}
