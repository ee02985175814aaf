// A forge's REST API. It asks with ETags, which GitHub does not count, and keeps quiet while it is told to.
import { isDeepStrictEqual } from 'node:util'
import { Octokit } from '@octokit/core'
import type { z } from 'zod'
import { messageOf, Problem } from '../domain/problem.ts'

const TIMEOUT_MS = 30_000
/** Gitea gives no more by default. */
const PAGE_SIZE = 50
const MOST_PAGES = 40
const MOST_KEPT = 2000
/** The user's own tools share the limit, and this much of it is left to them. */
const RESERVE = 0.1
const UNSTATED_WAIT_MS = 60_000

type Headers = Record<string, string | number | undefined>
type Query = Record<string, string>

/** `status` is 0 when no answer came. */
export class ForgeError extends Problem {
  readonly status: number

  constructor(message: string, status: number) {
    super(message)
    this.status = status
  }

  /** It will mend itself, so the chairman need not hear of it. */
  get isPassing(): boolean {
    return this.status === 0 || this.status === 429 || this.status >= 500
  }
}

export interface Api {
  get<Shape extends z.ZodType>(path: string, shape: Shape, query?: Query): Promise<z.output<Shape>>
  /** Every page. `field` names the list, where the answer is an object. */
  list<Shape extends z.ZodType>(
    path: string,
    item: Shape,
    query?: Query,
    field?: string,
  ): Promise<z.output<Shape>[]>
  text(path: string): Promise<string>
  post<Shape extends z.ZodType>(path: string, body: object, shape: Shape): Promise<z.output<Shape>>
}

export function openApi(baseUrl: string, token: string | null): Api {
  const { host } = new URL(baseUrl)
  const octokit = new Octokit({ baseUrl, auth: token ?? undefined, userAgent: 'echelon' })
  const kept = new Map<string, { etag: string; data: unknown; hasNext: boolean }>()
  let quietUntil = 0

  function noteLimit(headers: Headers, isRefused: boolean): void {
    const [left, limit] = [Number(headers['x-ratelimit-remaining']), Number(headers['x-ratelimit-limit'])]
    const isLow = left <= limit * RESERVE
    const retry = String(headers['retry-after'] ?? '')
    if (!retry && !isLow && !isRefused) return
    // Retry-After holds seconds or a date.
    const retryAt = /^\d+$/.test(retry) ? Date.now() + Number(retry) * 1000 : Date.parse(retry)
    const resetAt = isLow ? Number(headers['x-ratelimit-reset']) * 1000 : 0
    quietUntil = retryAt || resetAt || Date.now() + UNSTATED_WAIT_MS
  }

  function limited(): ForgeError {
    return new ForgeError(
      `The rate limit of ${host} is used up until ${new Date(quietUntil).toISOString()}.`,
      429,
    )
  }

  async function send(
    method: 'GET' | 'POST',
    url: string,
    data?: object,
  ): Promise<{ data: unknown; hasNext: boolean }> {
    if (Date.now() < quietUntil) throw limited()
    const earlier = method === 'GET' ? kept.get(url) : undefined
    try {
      const headers = earlier ? { 'if-none-match': earlier.etag } : {}
      const request = { signal: AbortSignal.timeout(TIMEOUT_MS) }
      const answer = await octokit.request({ method, url, headers, request, ...(data && { data }) })
      noteLimit(answer.headers, false)
      const { etag, link = '' } = answer.headers
      const read = { data: answer.data as unknown, hasNext: link.includes('rel="next"') }
      if (kept.size > MOST_KEPT) kept.clear()
      if (method === 'GET' && etag && typeof read.data === 'object') kept.set(url, { ...read, etag })
      return read
    } catch (error) {
      const { status = 0, headers = {} } =
        (error as { response?: { status: number; headers: Headers } }).response ?? {}
      const isLimit = status === 429 || (status === 403 && /rate limit/i.test(messageOf(error)))
      noteLimit(headers, isLimit)
      if (status === 304 && earlier) return earlier
      if (isLimit) throw limited()
      const advice = [401, 403, 404].includes(status)
        ? ' Check that its token is valid, and may use this repository.'
        : ''
      throw new ForgeError(
        `${host} ${status ? `answered ${status}` : 'did not answer'}: ${messageOf(error).slice(0, 300)}${advice}`,
        status,
      )
    }
  }

  const address = (path: string, query: Query = {}): string =>
    Object.keys(query).length > 0 ? `${path}?${new URLSearchParams(query).toString()}` : path

  return {
    get: async (path, shape, query) => shape.parse((await send('GET', address(path, query))).data),
    async list(path, item, query, field) {
      const items: unknown[] = []
      let before: unknown[] = []
      for (let page = 1, hasNext = true; hasNext && page <= MOST_PAGES; page++) {
        const size = String(PAGE_SIZE)
        const answer = await send(
          'GET',
          address(path, { ...query, per_page: size, limit: size, page: String(page) }),
        )
        const found = ((field ? (answer.data as Record<string, unknown>)[field] : answer.data) ??
          []) as unknown[]
        // Some of Gitea's lists are whole on every page.
        if (isDeepStrictEqual(found, before)) break
        items.push(...found)
        before = found
        // Others name no next page, and a full page keeps its ETag when one is added after it.
        hasNext = answer.hasNext || found.length >= PAGE_SIZE
      }
      return items.map((each) => item.parse(each))
    },
    async text(path) {
      const { data } = await send('GET', path)
      return typeof data === 'string' ? data : new TextDecoder().decode(data as ArrayBuffer)
    },
    post: async (path, body, shape) => shape.parse((await send('POST', path, body)).data),
  }
}

/** Null for what the forge does not have, or does not show to this token. */
export function unlessAbsent<Value>(asking: Promise<Value>): Promise<Value | null> {
  return asking.catch((error: unknown) => {
    if (error instanceof ForgeError && [403, 404, 410].includes(error.status)) return null
    throw error
  })
}
