/** When a service's own command line tool acts outward. */
export interface Rule {
  /** Separated by spaces, like the options below. */
  programs: string
  /** Matched against the start of the operands, joined by spaces, up to the end of a word. */
  acts: RegExp
  /** Operands that match this are harmless after all. */
  except?: RegExp
  /** Options that take a value, which is then no operand. */
  valued?: string
  /** Options that keep it on this machine. */
  unless?: string
  /** It acts outward only with one of these options. */
  onlyWith?: string
}

/** Verbs that change something, in tools that put the verb after one or more nouns. */
const CHANGE = 'create|delete|destroy|remove|rm|add|update|edit|set|unset|deploy|publish|import|upload|put'
const READ = 'list|ls|get|show|describe|view|read|logs?|status|search|download'
const nounsThen = (verbs: string): RegExp =>
  new RegExp(`((?!(${READ})[ :])[\\w-]+[ :]){0,4}(${CHANGE}|${verbs})(-[\\w-]+)?`)

export const RULES: Rule[] = [
  // Publishing
  {
    programs: 'npm pnpm yarn bun',
    acts: /(npm )?(publish|unpublish|deprecate|adduser|(dist-tag|owner) (add|rm))/,
    valued: 'prefix C dir cwd w workspace filter F',
  },
  { programs: 'cargo', acts: /(\+\S+ )?(publish|yank)/, unless: 'n' },
  { programs: 'poetry uv hatch flit pdm lerna changeset jsr deno vsce ovsx', acts: /publish/ },
  { programs: 'twine cabal stack', acts: /upload/ },
  { programs: 'gem nuget', acts: /push|yank|delete/ },
  { programs: 'dotnet', acts: /nuget (push|delete)/ },
  { programs: 'dart flutter', acts: /pub publish/, unless: 'n' },
  { programs: 'pod', acts: /(trunk|repo) push|trunk register/ },
  { programs: 'mix', acts: /hex\.publish/ },
  { programs: 'mvn mvnw', acts: /(\S+ )*(deploy|release:perform)/, valued: 'f P D' },
  {
    programs: 'gradle gradlew',
    acts: /(\S+ )*(\S*:)?(publish(?!\w*(Local|Test))\w*|appDistributionUpload\w*|jib)/,
    except: /(\S+ )*(help|tasks)/,
    valued: 'p x tests task',
    unless: 'm',
  },
  {
    programs: 'semantic-release release-it np',
    acts: /.*/,
    unless: 'd preview changelog release-version',
  },
  { programs: 'gh-pages surge', acts: /.*/, except: /list|whoami/, unless: 'no-push' },
  { programs: 'goreleaser', acts: /release/, unless: 'snapshot skip' },
  { programs: 'mkdocs', acts: /gh-deploy/ },
  {
    programs: 'docker podman buildah nerdctl',
    acts: /((image|manifest|compose) )?push/,
    valued: 'f H context',
  },
  { programs: 'docker', acts: /buildx|build/, onlyWith: 'push' },
  {
    programs: 'fastlane',
    acts: /((ios|android|mac|run) )?(deliver|pilot|supply|produce|beta|release|deploy\w*|publish\w*|upload\w*|testflight|appstore)/,
    except: /\w+ (init|list|builds|download\w*)/,
  },
  { programs: 'eas eas-cli', acts: /submit|update|deploy|build/, unless: 'local' },
  { programs: 'altool', acts: /.*/, onlyWith: 'upload-app upload-package' },
  { programs: 'notarytool', acts: /submit/ },

  // Code hosts
  {
    programs: 'gh glab',
    acts: /[\w-]+ (create|new|delete|edit|merge|close|reopen|comment|note|review|approve|ready|upload|fork|rename|archive|transfer|sync|run|rerun|cancel|enable|disable|set|add|remove|lock)/,
    except: /config|alias|extension|auth|search/,
    valued: 'R repo',
  },

  // Hosting and clouds
  {
    programs: 'vercel',
    acts: /$|[./]\S*|deploy|redeploy|promote|rollback|remove|rm|alias set|(env|domains|dns|project|certs) (add|rm|remove|update|buy)/,
    valued: 't token S scope cwd e env b target',
  },
  { programs: 'netlify ntl netlify-cli', acts: /deploy|(sites|env):(create|delete|set|unset|import)/ },
  {
    programs: 'fly flyctl',
    acts: nounsThen('launch|restart|signup|scale (count|vm|memory)'),
    valued: 'a app c config',
  },
  {
    programs: 'heroku',
    acts: nounsThen('push|release|scale|restart|rollback|run|reset'),
    except: /local|plugins|update|git:remote/,
    valued: 'a app',
  },
  {
    programs: 'firebase firebase-tools',
    acts: /deploy|(?!emulators)[\w:]+:(deploy|create|delete|set|remove|disable|distribute)/,
    valued: 'P project',
  },
  {
    programs: 'wrangler',
    acts: /((pages|versions) )?(deploy|publish|upload|delete|rollback)|secret (put|delete|bulk)|(d1|r2 bucket|kv[ :]namespace|queues) (create|delete)/,
    valued: 'e env c config',
  },
  {
    programs: 'wrangler',
    acts: /d1 (execute|migrations apply)|(kv|r2) \w+ (put|delete)/,
    onlyWith: 'remote',
  },
  {
    programs: 'supabase',
    acts: /(db|config) push|functions (deploy|delete)|secrets (set|unset)|(projects|branches|orgs) (create|delete)/,
    unless: 'local',
  },
  { programs: 'supabase', acts: /db reset|migration up/, onlyWith: 'linked' },
  { programs: 'railway', acts: /up|down|deploy|redeploy/ },
  {
    programs: 'serverless sls sst cdk aws-cdk sam kamal eb deployctl',
    acts: /deploy|destroy|remove|delete|publish|terminate/,
    except: /deploy list/,
  },
  { programs: 'terraform tofu terragrunt', acts: /(run-all )?(apply|destroy|import|state (push|rm|mv))/ },
  { programs: 'pulumi', acts: /up|update|destroy|import/, unless: 'preview-only' },
  {
    programs: 'ansible-playbook',
    acts: /.+/,
    unless: 'C check syntax-check list-tasks list-hosts list-tags',
  },
  {
    programs: 'kubectl oc',
    acts: /apply|create|delete|edit|patch|replace|scale|set|run|expose|exec|drain|cordon|taint|label|annotate|rollout (restart|undo|pause|resume)/,
    valued: 'n namespace kubeconfig',
    unless: 'local',
  },
  {
    programs: 'helm',
    acts: /install|upgrade|uninstall|delete|rollback|push/,
    valued: 'n namespace kubeconfig',
  },
  {
    programs: 'aws',
    acts: /s3 (rm|mb|rb|mv|(cp|sync) \S+ s3:\S+)|[\w-]+ (create|delete|put|update|run|start|stop|terminate|modify|attach|detach|register|deregister|send|publish|invoke|deploy|purchase|upload|set|add|remove|reboot|execute)(-[\w-]+)?/,
    except: /configure|logs start-query/,
    valued: 'profile region output acl exclude include cache-control content-type',
    unless: 'generate-cli-skeleton',
  },
  {
    programs: 'gcloud az doctl',
    acts: nounsThen('submit|start|stop|restart|enable|disable|up|(cp|rsync) \\S+ gs:\\S+'),
    except:
      /((alpha|beta) )?(config|auth|components|emulators|extension|bicep|account set|deploy \S+ (list|describe))/,
    valued: 'project account subscription',
  },
  { programs: 'gsutil', acts: /rm|mb|rb|mv|(cp|rsync) (\S+ )+gs:\S+$/ },
  {
    programs: 'rclone',
    acts: /(copy|copyto|sync|move) \S+ [\w-]+:\S*|(delete|purge) [\w-]+:\S*/,
    unless: 'n',
  },
  { programs: 'ngrok', acts: /http|tcp|tls|start/ },

  // Paying and sending
  {
    programs: 'stripe twilio',
    acts: nounsThen('post|pay|confirm|capture|cancel|send_invoice|buy'),
    except: /config|profiles|plugins?|samples|completion/,
    valued: 'api-key p project-name',
  },
  { programs: 'mail mailx mutt sendmail msmtp swaks', acts: /.*@.*/ },
  { programs: 'sendmail msmtp swaks', acts: /.*/, onlyWith: 't to' },
  { programs: 'git', acts: /send-email/, valued: 'C c' },
]
