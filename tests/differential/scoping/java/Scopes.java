// Model-written scoping puzzles for `tests/differential/names`.
import static java.lang.Math.PI;
import static java.lang.Math.max;
import static java.lang.Math.min;

import java.io.StringReader;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

class Scopes<T> {
  int count;
  StringReader reader;

  enum Level { LOW, HIGH }

  record Pair(int left, List<String> right) {
    Pair {
      if (left < 0) right = List.of("é😀");
    }
  }

  static int min(int a, int... rest) {
    return max(a, rest.length);
  }

  <List> double namespaces(List List, int max, T Map) {
    Map<String, List> map = null;
    max: for (int min = 0; min < max(max, min(min)); min++) continue max;
    return Map.hashCode() + List.hashCode() + map.size() + PI;
  }

  int order(int[] values, Level level) {
    int before = count, count = before + this.count;
    for (int PI : new int[] {(int) Math.PI}) count += PI;
    try (StringReader reader = new StringReader(""); var other = reader) {
      other.reset();
    } catch (java.io.IOException | RuntimeException error) {
      reader.close();
      throw new IllegalStateException(error);
    }
    switch (level) {
      case LOW:
        int shared = 1;
      default:
        shared = values[0];
    }
    return switch (level) {
      case LOW -> { int own = count; yield own; }
      case HIGH -> { int own = 2; yield own; }
    };
  }

  int patterns(Object value) {
    if (value instanceof Integer count && count > 0) return count;
    if (value instanceof String reader) reader.length();
    else reader.close();
    while (value instanceof Long count) value = count.toString();
    if (!(value instanceof Short count) || count < 0) return count();
    return count;
  }

  int jumps(Object value, Thread.State state, int NEW) {
    {
      if (!(value instanceof Short count)) {
        try {
          return 0;
        } finally {
          NEW++;
        }
      }
      NEW += count;
    }
    {
      outer:
      if (!(value instanceof Short count)) {
        switch (NEW) {
          case 1:
            while (true) {}
          default:
            throw new Error();
        }
      }
      NEW += count;
    }
    switch (state) {
      case NEW:
        break;
    }
    while (!(value instanceof Short count)) break;
    return count;
  }

  int count() {
    return count;
  }

  Object captures(int size, int modCount) {
    class Local<U> {
      int size;

      Local(U seed) {
        size = seed.hashCode();
      }
    }
    Function<Integer, Function<T, Object>> curried = count -> (var reader) -> new Local<>(count + size + "" + reader);
    return new java.util.ArrayList<Map.Entry<T, T>>(size) {
      int twice(int size) {
        Function<Integer, Object> reference = curried::apply;
        return size + size() + modCount + reference.hashCode();
      }
    };
  }
}
