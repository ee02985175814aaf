// Any server with OpenAI's Chat Completions API: llama.cpp, vLLM, LM Studio and the like.
import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { z } from 'zod'
import type { Adapter } from '../contract.ts'
import { adapterFor } from './adapter.ts'
import { CallFailure } from './failure.ts'
import { ask, headersFor, isNotFound, patientFetch } from './http.ts'

const ASSUMED_CONTEXT = 32_768

const Size = z.number().positive().optional().catch(undefined)
const Models = z.object({
  data: z.array(z.object({ id: z.string(), owned_by: z.string().nullish(), max_model_len: Size })),
})
/** llama.cpp's. Its `n_ctx` is what one request may take. */
const Props = z.object({
  default_generation_settings: z.object({ n_ctx: Size }).optional(),
  chat_template_caps: z.object({ supports_tools: z.boolean().optional() }).optional(),
})

export const openai: Adapter = adapterFor({
  howToSetUp: 'Set ECHELON_BASE_URL to an OpenAI-compatible server, such as http://127.0.0.1:8080/v1.',
  howToStart: 'Start it, or correct ECHELON_BASE_URL.',
  async inspect(server, model, signal) {
    const baseURL = server.url.replace(/\/+$/, '')
    const { data } = await ask(server, { url: `${baseURL}/models`, shape: Models }, signal).catch(
      (error: unknown) => {
        // A gateway may keep no list, and none is needed for a model that is named.
        if (model && isNotFound(error)) return { data: [] }
        throw error
      },
    )
    const name = model ?? data.find(({ id }) => !/embed/i.test(id))?.id
    if (!name) throw new CallFailure('unfit', 'The server lists no model. Load one, or set ECHELON_MODEL.')
    const isLlama = data[0]?.owned_by === 'llamacpp'
    // With one model loaded, llama.cpp answers to any name.
    const answering = isLlama && data.length === 1 ? data[0]?.id : name
    const propsUrl = `${baseURL.replace(/\/v1$/, '')}/props?${new URLSearchParams({ model: name }).toString()}`
    const props = isLlama ? await ask(server, { url: propsUrl, shape: Props }, signal) : {}
    const told = props.default_generation_settings?.n_ctx ?? data.find(({ id }) => id === name)?.max_model_len
    const contextTokens = Math.min(server.contextTokens ?? told ?? ASSUMED_CONTEXT, told ?? Infinity)
    const doubt = (server.contextTokens ?? told) ? '' : ' (assumed: set ECHELON_CONTEXT_TOKENS)'
    const provider = createOpenAICompatible({
      name: 'server',
      baseURL,
      headers: headersFor(server),
      fetch: patientFetch,
      includeUsage: true,
      supportsStructuredOutputs: true,
    })
    return {
      name,
      description: `${answering} at ${new URL(baseURL).host}, context of ${contextTokens} tokens${doubt}`,
      model: provider.chatModel(name),
      contextTokens,
      hasTools: props.chat_template_caps?.supports_tools ?? true,
      // Strict mode allows no optional fields.
      options: () => ({ server: { strictJsonSchema: false } }),
    }
  },
})
