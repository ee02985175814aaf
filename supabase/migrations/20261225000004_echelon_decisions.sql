-- The chairman's standing decisions. They are made and withdrawn with `control` messages.

create table public.decisions (
  id bigint generated always as identity primary key,
  created_at timestamptz not null default clock_timestamp(),
  project_id bigint not null references public.projects (id) on delete cascade,
  text text not null check (char_length(text) between 1 and 500),
  withdrawn_at timestamptz,
  -- The project's MEMORY.md has caught up with this row.
  written boolean not null default false
);
create unique index decisions_standing on public.decisions (project_id, text) where withdrawn_at is null;
create index decisions_unwritten on public.decisions (id) where not written;

alter table public.decisions enable row level security;
revoke all on public.decisions from public, anon, authenticated, service_role;
revoke all on sequence public.decisions_id_seq from public, anon, authenticated, service_role;
grant select on public.decisions to authenticated, service_role;
create policy chairman_reads on public.decisions for select to authenticated using ((select engine.is_chairman()));
