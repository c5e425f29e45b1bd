// The public view of a game of Ruckus, put together from the generated shapes.

type RuckusEvent = With<EventView, { play: RuckusPlay | null }> & RuckusFacts;
type RuckusView = With<
  GameView,
  { setup: RuckusSetupView; table: RuckusTable | DealtTable; events: RuckusEvent[] }
>;
type DealtView = With<RuckusView, { table: DealtTable }>;
