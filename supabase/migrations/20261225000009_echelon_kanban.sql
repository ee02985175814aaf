-- Kanban mode: boards that the user's own terminal sessions work through.

create table public.kanban_runs (
  -- Ends the name of each of its sessions, as in `plan-<id>`.
  id text primary key check (id ~ '^[a-z0-9]{6}$'),
  created_at timestamptz not null default clock_timestamp(),
  closed_at timestamptz,
  title text not null,
  spec text not null,
  -- Where its sessions work.
  folder text not null
);

create table public.kanban_cards (
  run_id text not null references public.kanban_runs (id) on delete cascade,
  id integer not null,
  title text not null,
  brief text not null,
  stage text not null default 'backlog' check (stage in ('backlog', 'plan', 'run', 'verify', 'sync', 'done')),
  -- It failed verify once more than it may be sent back.
  held boolean not null default false,
  moves jsonb not null default '[]',
  primary key (run_id, id),
  unique (run_id, title)
);

alter table public.kanban_runs enable row level security;
alter table public.kanban_cards enable row level security;
revoke all on public.kanban_runs, public.kanban_cards from public, anon, authenticated, service_role;
grant select on public.kanban_runs, public.kanban_cards to authenticated, service_role;
grant insert on public.kanban_runs to service_role;
create policy chairman_reads on public.kanban_runs for select to authenticated using ((select engine.is_chairman()));
create policy chairman_reads on public.kanban_cards for select to authenticated using ((select engine.is_chairman()));

alter publication supabase_realtime add table public.kanban_runs, public.kanban_cards;
