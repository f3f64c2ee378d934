// Model-written scoping puzzles for `tests/differential/names`. The code need not type-check.
import { Button, icons, div } from "./parts";

export const Panel = ({ Button: Own, title, ...props }) => (
  <div title={title} {...props}>
    <Button>{div}</Button>
    <icons.Close title="title" />
    {props.rows.map((Button, icons) => <Button key={icons} render={<Own />}></Button>)}
  </div>
);
