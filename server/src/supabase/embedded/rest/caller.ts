// Whom a request is from, by its key and its token.
import { jwtVerify } from 'jose'
import { z } from 'zod'
import { messageOf } from '../../../domain/problem.ts'
import { bearerOf, isSameKey, type Keys } from '../../keys.ts'
import { Refusal } from './refusal.ts'

const Claims = z.looseObject({
  role: z.enum(['anon', 'authenticated', 'service_role']),
  sub: z.string().optional(),
  email: z.string().optional(),
})
export type Claims = z.infer<typeof Claims>

const refuse = (message: string): Refusal => new Refusal(401, 'PGRST301', message)

export async function claimsOf({ headers }: Request, url: URL, keys: Keys): Promise<Claims> {
  const key = headers.get('apikey') ?? url.searchParams.get('apikey')
  if (!key) throw refuse('No API key found in request. Send it in the header "apikey".')
  const isSecret = isSameKey(key, keys.secretKey)
  if (!isSecret && !isSameKey(key, keys.publishableKey))
    throw refuse('Invalid API key. "echelon env" prints the keys.')
  // As on hosted Supabase.
  if (isSecret && headers.get('user-agent')?.startsWith('Mozilla/5.0'))
    throw refuse('Forbidden use of secret API key in browser. Sign in with the publishable key.')

  const token = bearerOf(headers)
  if (!token || token.startsWith('sb_')) return { role: isSecret ? 'service_role' : 'anon' }
  try {
    const { payload } = await jwtVerify(token, Buffer.from(keys.jwtSecret), { algorithms: ['HS256'] })
    return Claims.parse(payload)
  } catch (error) {
    throw refuse(`The token is expired or not valid (${messageOf(error)}). Sign in again.`)
  }
}
