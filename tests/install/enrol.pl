# SPDX-License-Identifier: GPL-2.0
# Usage: perl enrol.pl CERTIFICATE <VMLINUX >COPY
# Puts a certificate, in DER, in the place of the one that the kernel has built in.
use strict;
use warnings;

local $/;
open(my $file, '<:raw', $ARGV[0]) or die "$ARGV[0]: $!\n";
my $new = <$file>;
binmode $_ for *STDIN, *STDOUT;
my $image = <STDIN>;

# Two sequences, of which the first has the length, and then version 3.
$image =~ /\x30\x82(..)\x30\x82..\xa0\x03\x02\x01\x02/s or die "the kernel has no certificate\n";
my ($start, $room) = ($-[0], unpack('n', $1) + 4);
my $rest = $room - length($new) - 4;
die "the certificate is too long\n" if $rest < 0;

# The kernel skips the empty entry that fills the room.
substr($image, $start, $room) = $new . "\x30\x82" . pack('n', $rest) . "\0" x $rest;
print $image;
