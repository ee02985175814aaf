import { onlyRehearses, readArguments } from './arguments.ts'
import type { Invocation } from './invocations.ts'
import { remoteHost } from './loopback.ts'
import { type Rule, RULES } from './service-rules.ts'

const ENDPOINT_OPTIONS = 'registry endpoint-url repository-url publish-url server db-url api-base'
const ENDPOINT_VARIABLE = /^(?:AWS_ENDPOINT_URL\w*|npm_config_registry|TWINE_REPOSITORY_URL|GH_HOST)=(.+)/i
const CLUSTER_OPTIONS = 'context kube-context'
const LOCAL_CLUSTER = /^(kind-|k3d-|minikube$|docker-desktop$|orbstack$)/

/** The tool and its verb, such as `npm publish`, if the invocation changes something at a service. */
export function serviceActionOf(invocation: Invocation): string | null {
  const { program, args } = invocation
  if (onlyRehearses(args) || args.at(-1) === '-h') return null
  if ((program === 'gh' || program === 'glab') && args[0] === 'api') {
    return apiWrites(args) ? `${program} api` : null
  }
  const verbs = RULES.filter(({ programs }) => programs.split(' ').includes(program))
    .map((rule) => verbOf(rule, invocation))
    .filter((verb) => verb !== null)
  return verbs.length > 0 ? `${program} ${verbs[0]}`.trim().slice(0, 60) : null
}

function verbOf(rule: Rule, { program, args, assignments }: Invocation): string | null {
  const given = readArguments(args, `${rule.valued ?? ''} ${ENDPOINT_OPTIONS} ${CLUSTER_OPTIONS}`)
  const operands = given.operands.join(' ').slice(0, 2000)
  const match = ({ source }: RegExp): string | null =>
    new RegExp(`^(?:${source})(?= |$)`).exec(operands)?.[0] ?? null

  if (rule.except && match(rule.except) !== null) return null
  if ((rule.unless && given.has(rule.unless)) || (rule.onlyWith && !given.has(rule.onlyWith))) return null
  if (given.operands.at(-1) === 'help') return null
  if (given.values(CLUSTER_OPTIONS).some((name) => LOCAL_CLUSTER.test(name))) return null
  const endpoints = [
    ...given.values(ENDPOINT_OPTIONS),
    ...assignments.flatMap((assignment) => ENDPOINT_VARIABLE.exec(assignment)?.[1] ?? []),
    // An image's name starts with its registry.
    ...(program === 'docker' || program === 'podman' ? args : []).filter((word) =>
      /^[\w.]+:[^/]+\//.test(word),
    ),
  ]
  return endpoints.some((endpoint) => !remoteHost(endpoint)) ? null : match(rule.acts)
}

/** A field turns the request into a POST, which for GraphQL may still be a query. */
function apiWrites(args: string[]): boolean {
  const fields = 'f F field raw-field input'
  const request = readArguments(args, `${fields} X method H header q jq`)
  if (request.operands[1] === 'graphql')
    return request.values(fields).some((field) => /^query=\s*mutation\b/.test(field))
  const [method] = request.values('X method')
  return method ? !/^(GET|HEAD)$/i.test(method) : request.has(fields)
}
