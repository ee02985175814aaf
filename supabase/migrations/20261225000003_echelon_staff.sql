-- The staff. `agents` shows each agent as it is now, and `agent_versions` keeps all that it has been.

-- Until now these rows only mirrored the presets, which the server seeds again when it starts.
delete from public.agents;

alter table public.agents
  add column writes text not null default 'code',
  add column version integer not null default 1,
  add column retired boolean not null default false;

-- Every change is a version, a retirement too.
create table public.agent_versions (
  agent_id text not null references public.agents (id),
  version integer not null,
  created_at timestamptz not null default clock_timestamp(),
  source text not null,
  files jsonb not null,
  -- Name, role, rank, domains and writes, which a CLAUDE.md with no front matter does not say.
  profile jsonb not null,
  retired boolean not null default false,
  primary key (agent_id, version)
);

alter table public.agent_versions enable row level security;
revoke all on public.agent_versions from public, anon, authenticated, service_role;
grant select on public.agent_versions to authenticated, service_role;
create policy chairman_reads on public.agent_versions for select to authenticated using ((select engine.is_chairman()));
