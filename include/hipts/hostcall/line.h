// Formats the commonest kinds of printf on the device. A GPU's threads do that all at once, where the host would take
// their lines one by one. It covers %d, %i, %u, %x, %f, %c and %s, with a width and the flags - and 0, in a short line.
// Everything else is left to src/hostcall/format.ts, which gives the same text for every line.
#pragma once

#include "print.h"

namespace __hipts {

enum : unsigned {
  // In place of the number of arguments, for a message that holds only its length and its text.
  formattedMark = ~0u,
  // Such a message is one packet, even from a whole warp.
  maxLineBytes = 4 * (payloadRows - 2),
  // Ten to this power is exact as a double.
  maxDecimals = 15,
};

template <int Instance>
struct Line {
  // The message. `length` may pass `maxLineBytes`, and then the text is incomplete.
  unsigned mark, length;
  char text[maxLineBytes];

  // `message` stands at the start of what `composePrint` made. Returns false if the host has to format it.
  __HIPTS_DEVICE bool format(Cursor message) {
    const unsigned* head = reinterpret_cast<const unsigned*>(message.rest.bytes);
    const unsigned *argument = head + 2, *endOfArguments = argument + 2 * head[0];
    if (head[1] == nullLength) return false;
    const char* format = message.next->bytes;
    const Piece* string = message.next + 1;
    unsigned stringWords = message.wordsLeft - message.rest.length / 4 - wordsFor(head[1]);
    mark = formattedMark;
    length = 0;
#pragma unroll 1
    for (char character; (character = *format++) != 0 && length <= maxLineBytes;) {
      if (character != '%' || *format == '%') {
        put(character);
        format += character == '%';
        continue;
      }
      const Conversion conversion = parse(format);
      if (argument == endOfArguments || conversion.width > maxLineBytes) return false;
      const unsigned start = length;
      if (conversion.letter != 's') {
        if (!putValue(conversion, argument[0] | 1ull * argument[1] << 32)) return false;
      } else {
        // `addStrings` has already cut the string to its precision.
        const bool isString = argument[1] == textMark && argument[0] <= 4 * stringWords;
        if (!isString || conversion.isLong || conversion.isZeroPadded || argument[0] > maxLineBytes) return false;
#pragma unroll 1
        for (unsigned index = 0; index < argument[0]; index++) put(string->bytes[index]);
        stringWords -= wordsFor(argument[0]);
        string++;
      }
      pad(conversion, start);
      argument += 2;
    }
    return length <= maxLineBytes;
  }

 private:
  struct Conversion {
    bool isLeft, isZeroPadded, hasPrecision, isLong;
    unsigned width, precision;
    char letter;
  };

  // Any part that is not covered here ends up as the letter.
  static __HIPTS_DEVICE Conversion parse(const char*& format) {
    Conversion conversion = {};
#pragma unroll 1
    for (; *format == '-' || *format == '0'; format++) {
      conversion.isLeft |= *format == '-';
      conversion.isZeroPadded |= *format == '0';
    }
    conversion.width = parseNumber(format);
    conversion.hasPrecision = *format == '.';
    if (conversion.hasPrecision) conversion.precision = parseNumber(++format);
    conversion.isLong = *format == 'l' || *format == 'z';
    if (conversion.isLong) format += format[0] == 'l' && format[1] == 'l' ? 2 : 1;
    conversion.letter = *format++;
    return conversion;
  }

  // Stops in the middle of a number that is too large for any line.
  static __HIPTS_DEVICE unsigned parseNumber(const char*& format) {
    unsigned number = 0;
#pragma unroll 1
    while (unsigned(*format - '0') < 10 && number <= maxLineBytes) number = 10 * number + (*format++ - '0');
    return number;
  }

  __HIPTS_DEVICE void put(char character) {
    if (length < maxLineBytes) text[length] = character;
    length++;
  }

  __HIPTS_DEVICE bool putValue(const Conversion& conversion, unsigned long long bits) {
    const char letter = conversion.letter;
    const bool isSigned = letter == 'd' || letter == 'i';
    unsigned decimals = 0;
    bool isNegative = false;
    if (letter == 'f') {
      decimals = conversion.hasPrecision ? conversion.precision : 6;
      isNegative = bits >> 63;
      if (!scale(bits, decimals)) return false;
    } else if (conversion.hasPrecision) {
      return false;
    } else if (letter == 'c') {
      put(char(bits));
      return !conversion.isZeroPadded;
    } else if (isSigned || letter == 'u' || letter == 'x') {
      if (!conversion.isLong) bits = isSigned ? (unsigned long long)int(bits) : unsigned(bits);
      isNegative = isSigned && bits >> 63;
      if (isNegative) bits = -bits;
    } else {
      return false;
    }
    if (isNegative) put('-');
    putDigits(bits, letter == 'x', decimals);
    return true;
  }

  // Replaces a double with its magnitude times 10^decimals, rounded exactly, with a tie going to the even number.
  static __HIPTS_DEVICE bool scale(unsigned long long& bits, unsigned decimals) {
    if (decimals > maxDecimals) return false;
    const double value = bitCast<double>(bits << 1 >> 1);
    double factor = 1;
#pragma unroll 1
    for (unsigned power = 0; power < decimals; power++) factor *= 10;
    const double nearest = rint(value * factor);
    if (!(nearest < 1e15)) return false;
    // The product was rounded too, and may have landed on a tie. The sign of a fused multiply-add is exact.
    const int correction = (fma(value, factor, -0.5 - nearest) > 0) - (fma(value, factor, 0.5 - nearest) < 0);
    bits = (long long)nearest + correction;
    return true;
  }

  // The last `decimals` digits follow a point. They are written from the last to the first, and then turned round.
  __HIPTS_DEVICE void putDigits(unsigned long long value, bool isHexadecimal, unsigned decimals) {
    const unsigned start = length;
#pragma unroll 1
    for (unsigned count = 0; value != 0 || count <= decimals; count++) {
      const unsigned long long rest = isHexadecimal ? value / 16 : value / 10;
      const unsigned digit = unsigned(value - rest * (isHexadecimal ? 16 : 10));
      if (count == decimals && count > 0) put('.');
      put(char(digit < 10 ? '0' + digit : 'a' - 10 + digit));
      value = rest;
    }
    if (length > maxLineBytes) return;
#pragma unroll 1
    for (unsigned first = start, last = length - 1; first < last; first++, last--) {
      const char digit = text[first];
      text[first] = text[last];
      text[last] = digit;
    }
  }

  // Widens the field that begins at `start`. Zeros go after its sign, and spaces before it.
  __HIPTS_DEVICE void pad(const Conversion& conversion, unsigned start) {
    const unsigned end = length;
    if (end - start >= conversion.width) return;
    length = start + conversion.width;
    if (length > maxLineBytes) return;
    const bool hasZeros = conversion.isZeroPadded && !conversion.isLeft;
    const unsigned gap = length - end, gapStart = conversion.isLeft ? end : start + (hasZeros && text[start] == '-');
#pragma unroll 1
    for (unsigned to = length; to-- > gapStart;)
      text[to] = to >= gapStart + gap ? text[to - gap] : hasZeros ? '0' : ' ';
  }
};

#ifdef HIPTS_NVIDIA
// As `post`, for a printf. Each lane sends either its finished line or its format and arguments.
template <int Instance>
__HIPTS_OUTLINED void postLine(LaneMask lanes, Cursor* cursor, bool fits) {
  Line<Instance> line;
  if (fits && Slot<Instance>::channel().takesLines && line.format(*cursor)) {
    const unsigned words = 2 + wordsFor(line.length);
    *cursor = {nullptr, {reinterpret_cast<char*>(&line), 4 * words}, words};
  }
  syncLanes(lanes);
  post<Instance>(printService, lanes, cursor, fits);
}
#endif

}  // namespace __hipts
