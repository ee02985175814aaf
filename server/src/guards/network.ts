// General network clients. They are outward by where they send, not by what they are.
import { onlyRehearses, readArguments } from './arguments.ts'
import type { Invocation } from './invocations.ts'
import { remoteHost } from './loopback.ts'

const CURL_BODY =
  'd data data-raw data-binary data-ascii data-urlencode json F form form-string T upload-file'
const CURL_VALUED = `${CURL_BODY} X request url H header o output u user A user-agent e referer b cookie c
  cookie-jar w write-out m max-time connect-timeout retry retry-delay retry-max-time x proxy D dump-header K
  config E cert key cacert r range resolve connect-to unix-socket mail-from mail-rcpt oauth2-bearer url-query
  trace trace-ascii stderr`
const WGET_BODY = 'post-data post-file body-data body-file'
const WGET_VALUED = `${WGET_BODY} method header O o P T t U output-document referer load-cookies save-cookies`
const SSH_VALUED = 'b c D E e F I i J L l m O o P p Q R S W w'
const READING = /^(GET|HEAD|OPTIONS)$/i

/** The other machine that the invocation sends to. */
export function recipientOf({ program, args }: Invocation): string | null {
  // The arguments of `ssh` include the remote command's, so a `--help` among them says nothing.
  const addresses = program !== 'ssh' && onlyRehearses(args) ? [] : addressesOf(program, args)
  return addresses.map(remoteHost).find(Boolean) ?? null
}

function addressesOf(program: string, args: string[]): string[] {
  switch (program) {
    case 'curl':
      return curl(args)
    case 'wget': {
      const wget = readArguments(args, WGET_VALUED)
      return sends(wget.values('method')[0], wget.has(WGET_BODY)) ? urlsAmong(wget.operands) : []
    }
    case 'http':
    case 'https':
    case 'xh':
      return httpie(args)
    case 'ssh': {
      const { rest } = readArguments(args, SSH_VALUED)
      return readArguments(args.slice(0, -rest.length), SSH_VALUED).has('G V') ? [] : rest.slice(0, 1)
    }
    case 'sftp':
    case 'ftp':
    case 'lftp':
    case 'ssh-copy-id':
      return readArguments(args, `${SSH_VALUED} u`).operands.slice(0, 1)
    case 'scp':
    case 'rsync': {
      const valued = program === 'scp' ? 'c F i J l o P S' : 'e f rsh exclude include filter chown chmod'
      const copy = readArguments(args, valued)
      const destinations = copy.has('n list-only') ? [] : copy.operands.slice(1).slice(-1)
      return destinations.filter((destination) => /^[^/]+:/.test(destination))
    }
    case 'nc':
    case 'ncat':
    case 'netcat': {
      const netcat = readArguments(args, 'w p s i q x X e c W')
      const [host = '', port] = netcat.operands
      return netcat.has('z l U listen') || !port ? [] : [host]
    }
    default:
      return []
  }
}

function curl(args: string[]): string[] {
  const request = readArguments(args, CURL_VALUED)
  const rerouted = request.values('resolve connect-to').some((rule) => /:(127\.|localhost|\[::1)/.test(rule))
  if (rerouted || request.has('unix-socket')) return []
  const body = request.has(CURL_BODY) && !request.has('G get')
  return sends(request.values('X request').at(-1), body)
    ? urlsAmong([...request.operands, ...request.values('url')])
    : []
}

function httpie(args: string[]): string[] {
  const request = readArguments(args, 'a auth A auth-type o output p print session timeout verify raw')
  const method = /^(get|head|options|post|put|patch|delete)$/i.exec(request.operands[0] ?? '')?.[0]
  const [url = '', ...items] = request.operands.slice(method ? 1 : 0)
  const body = request.has('raw') || items.some((item) => /^[^:=@]+(:?=(?!=)|@)/.test(item))
  return sends(method, body) && !request.has('offline') ? [url] : []
}

function sends(method: string | undefined, body: boolean): boolean {
  return method && !method.includes('$') ? !READING.test(method) : body
}

/** The value of an option that is not listed here looks like an operand, so a bare name is the last resort. */
function urlsAmong(operands: string[]): string[] {
  const plain = operands.filter((word) => /^(\w+:\/\/|\$|localhost|127\.)/.test(word))
  return plain.length > 0 ? plain : operands.filter((word) => /^[\w-]+\.[\w-]/.test(word))
}
