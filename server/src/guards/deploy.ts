// Whether an outward action puts the project in front of users. It only moves a label, and guards nothing.
import { onlyRehearses } from './arguments.ts'
import { type Invocation, invocationsIn } from './invocations.ts'
import { serviceActionOf } from './services.ts'

/** Matched against what the SIL-4 gate calls the action, such as `fly deploy`. */
const DEPLOYS = [
  /^(?!mvn)\S+ (\S+[ :-])*(re)?deploy$/,
  /^(vercel( [./]\S*| promote)?|(gh-pages|surge)( .*)?|(fly|flyctl) launch|(railway|pulumi) up|az \S+ up)$/,
  /^((kubectl|oc|terraform|tofu|terragrunt) apply|helm (install|upgrade)|heroku container:release)$/,
  /^(eas(-cli)? submit|fastlane .*(deliver|supply|release|appstore))$/,
]
const DEPLOY_SCRIPT = /^deploy([.:_-](?!.*(test|check|lint))[\w.:-]+)?$/
/** Programs whose first operand names a script of the project's. */
const RUNS_SCRIPT = /^(npm|pnpm|yarn|bun|make|just|task|rake|node|tsx|python3?)$/
/** `sh deploy.sh` is read as `deploy.sh`, because a shell that runs a file counts as no invocation. */
const SHELL_BEFORE_FILE = /(?<![\w./-])(ba|z)?sh +(?!-)/g

export function isDeploy(command: string): boolean {
  return invocationsIn(command.replaceAll(SHELL_BEFORE_FILE, ''), () => ({})).some(deploys)
}

function deploys(invocation: Invocation): boolean {
  const { program, args } = invocation
  if (onlyRehearses(args)) return false
  const action = serviceActionOf(invocation)
  if (action) return DEPLOYS.some((pattern) => pattern.test(action))
  if (program === 'git') return args.includes('push') && args.some((word) => /^(heroku|dokku)$/.test(word))
  const script = RUNS_SCRIPT.test(program) ? args.find((word) => !/^(-|run$)/.test(word)) : program
  return DEPLOY_SCRIPT.test(script?.split('/').at(-1) ?? '')
}
