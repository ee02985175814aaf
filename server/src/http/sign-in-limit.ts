import { RateLimiterMemory, RateLimiterRes } from 'rate-limiter-flexible'

const FAILURES_A_MINUTE = 10

/** Renewing a session is not a sign-in, so whoever fails here cannot lock out a chairman who is in. */
export function isSignIn({ pathname, searchParams }: URL): boolean {
  if (pathname === '/auth/v1/token') return searchParams.get('grant_type') !== 'refresh_token'
  return pathname === '/auth/v1/verify'
}

export type SignInLimit = (address: string, attempt: () => Promise<Response>) => Promise<Response>

export function limitSignIns(): SignInLimit {
  const limiter = new RateLimiterMemory({ points: FAILURES_A_MINUTE, duration: 60 })
  return async (address, attempt) => {
    // Counted first and given back on success, so that a burst cannot outrun the count.
    try {
      await limiter.consume(address)
    } catch (refusal) {
      if (!(refusal instanceof RateLimiterRes)) throw refusal
      const seconds = Math.ceil(refusal.msBeforeNext / 1000)
      return Response.json(
        { error_code: 'over_request_rate_limit', msg: `Too many failed sign-ins. Wait ${seconds} seconds.` },
        { status: 429, headers: { 'retry-after': String(seconds) } },
      )
    }
    const response = await attempt()
    if (response.ok) await limiter.reward(address)
    return response
  }
}
