package web

import (
	"cmp"
	"slices"

	"github.com/slipway-portal/slipway/models/infra"
)

func (e *editor) imageChoices() []choice { return imageCards(e.offer, e.Get("image")) }

func imageCards(offer *infra.Inventory, chosen string) (cards []choice) {
	for _, image := range offer.Images {
		card := choice{value: nameOrID(image.Name, image.ID, chosen, offer.Image), title: image.Name}
		if image.Own != "" {
			card.figures = append(card.figures, image.Own)
		}
		if user := image.Login(); user != "" {
			card.figures = append(card.figures, "Signs in as "+user)
		}
		if image.MinDiskGB > 1 {
			card.figures = append(card.figures, "Needs a disk of "+storage(image.MinDiskGB))
		}
		if _, err := offer.Image(image.Name); err != nil {
			card.figures = append(card.figures, image.ID) // which tells namesakes apart
		}
		cards = append(cards, card)
	}
	return cards
}

func (e *editor) flavorsBySize() []infra.Flavor {
	return slices.SortedStableFunc(slices.Values(e.offer.Flavors), func(a, b infra.Flavor) int {
		return cmp.Or(a.VCPUs-b.VCPUs, a.RAMMB-b.RAMMB, a.DiskGB-b.DiskGB)
	})
}

func (e *editor) flavorChoices() (cards []choice) {
	image, _ := e.offer.Image(e.Get("image"))
	for _, flavor := range e.flavorsBySize() {
		disk := storage(flavor.DiskGB) + " disk"
		if flavor.DiskGB == 0 {
			disk = "Boots from a volume"
		}
		cards = append(cards, choice{
			value: nameOrID(flavor.Name, flavor.ID, e.Get("flavor"), e.offer.Flavor), title: flavor.Name,
			figures: []string{flavorFigures(flavor), disk}, note: e.misfit(flavor, image),
		})
	}
	return cards
}

func flavorFigures(flavor infra.Flavor) string {
	return dotted(counted(flavor.VCPUs, "vCPU"), memory(flavor.RAMMB)+" RAM")
}

// misfit says why a size is too small for an image or too large for a quota, if it is.
func (e *editor) misfit(flavor infra.Flavor, image infra.Image) string {
	return cmp.Or(e.tooSmall(flavor, image), e.overBounds(flavor))
}

func (e *editor) tooSmall(flavor infra.Flavor, image infra.Image) string {
	switch {
	case flavor.RAMMB < image.MinRAMMB:
		return "Too little memory for this image, which needs " + memory(image.MinRAMMB)
	case flavor.DiskGB > 0 && flavor.DiskGB < image.MinDiskGB && e.Get("boot_disk_gb") == "":
		return "Too small a disk for this image, which needs " + storage(image.MinDiskGB)
	default:
		return ""
	}
}

// modestFlavor is the smallest size that runs the chosen image with some room, or else the smallest that does at all.
func (e *editor) modestFlavor() string {
	const roomyMB = 1024
	image, _ := e.offer.Image(e.Get("image"))
	i := slices.IndexFunc(e.flavorsBySize(), func(f infra.Flavor) bool { return f.RAMMB >= roomyMB && e.misfit(f, image) == "" })
	if i < 0 {
		i = slices.IndexFunc(e.flavorsBySize(), func(f infra.Flavor) bool { return e.misfit(f, image) == "" })
	}
	if i < 0 {
		i = slices.IndexFunc(e.flavorsBySize(), func(f infra.Flavor) bool { return e.tooSmall(f, image) == "" })
	}
	return e.flavorChoices()[max(i, 0)].value
}

// neededBootDisk is the system disk for a size that has none of its own, and else 0.
func (e *editor) neededBootDisk() int {
	const usualGB = 20
	if flavor, err := e.offer.Flavor(e.Get("flavor")); err != nil || flavor.DiskGB > 0 {
		return 0
	}
	image, _ := e.offer.Image(e.Get("image"))
	return max(usualGB, image.MinDiskGB)
}
